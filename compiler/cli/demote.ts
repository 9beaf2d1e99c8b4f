import { COMMON_OPTIONS, usageError } from '../command-line/options';
import type { Command } from './command';

export const demoteCommand: Command = {
  usage: ['demote'],
  options: COMMON_OPTIONS,
  run() {
    throw usageError('`axf demote` is not built yet');
  },
};
