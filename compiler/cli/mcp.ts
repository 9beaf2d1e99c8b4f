import { COMMON_OPTIONS, usageError } from '../command-line/options';
import type { Command } from './command';

export const mcpCommand: Command = {
  usage: ['mcp'],
  options: COMMON_OPTIONS,
  run() {
    throw usageError('`axf mcp` is not built yet');
  },
};
