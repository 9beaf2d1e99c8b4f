import { COMMON_OPTIONS, usageError } from '../command-line/options';
import type { Command } from './command';

export const promoteCommand: Command = {
  usage: ['promote'],
  options: COMMON_OPTIONS,
  run() {
    throw usageError('`axf promote` is not built yet');
  },
};
