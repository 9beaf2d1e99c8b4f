import type { Command } from './command';
import { runCommand } from './run';

interface CommandListing {
  summary: string;
  load(): Command;
}

/** Only `run` is part of the bin's own file; any other command is loaded when it is used. */
export const COMMANDS: Record<string, CommandListing> = {
  run: { summary: 'Run a capability', load: () => runCommand },
  list: { summary: 'List the capabilities', load: () => require('./list').listCommand },
  inspect: {
    summary: 'Show one capability and its launch plan',
    load: () => require('./inspect').inspectCommand,
  },

  build: {
    summary: 'Compile the manifests into the catalog and wrappers',
    load: () => require('./build').buildCommand,
  },
};
