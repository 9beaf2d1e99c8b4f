import { COMMON_OPTIONS, usageError } from '../command-line/options';
import type { Command } from './command';

export const guideCommand: Command = {
  usage: ['guide'],
  options: COMMON_OPTIONS,
  run() {
    throw usageError('`axf guide` is not built yet');
  },
};
