import { COMMON_OPTIONS, usageError } from '../command-line/options';
import type { Command } from './command';

export const initCommand: Command = {
  usage: ['init'],
  options: COMMON_OPTIONS,
  run() {
    throw usageError('`axf init` is not built yet');
  },
};
