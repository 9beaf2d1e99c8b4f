import { COMMON_OPTIONS, usageError } from '../command-line/options';
import type { Command } from './command';

export const docsCommand: Command = {
  usage: ['docs'],
  options: COMMON_OPTIONS,
  run() {
    throw usageError('`axf docs` is not built yet');
  },
};
