import { COMMON_OPTIONS, usageError } from '../command-line/options';
import type { Command } from './command';

export const doctorCommand: Command = {
  usage: ['doctor'],
  options: COMMON_OPTIONS,
  run() {
    throw usageError('`axf doctor` is not built yet');
  },
};
