import { COMMON_OPTIONS, usageError } from '../command-line/options';
import type { Command } from './command';

export const importCommand: Command = {
  usage: ['import'],
  options: COMMON_OPTIONS,
  run() {
    throw usageError('`axf import` is not built yet');
  },
};
