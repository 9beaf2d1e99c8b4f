import { COMMON_OPTIONS, usageError } from '../command-line/options';
import type { Command } from './command';

export const completionsCommand: Command = {
  usage: ['completions'],
  options: COMMON_OPTIONS,
  run() {
    throw usageError('`axf completions` is not built yet');
  },
};
