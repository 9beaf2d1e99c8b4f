import type { CommandTable } from './command';
import { runCommand } from './run';

/** Only `run` is part of the first chunk; any other command is loaded when it is used. */
export const COMMANDS: CommandTable = {
  run: { summary: 'Run a capability', load: () => runCommand },
  list: { summary: 'List or search the capabilities', load: () => require('./list').listCommand },
  inspect: {
    summary: 'Show one capability and its launch plan',
    load: () => require('./inspect').inspectCommand,
  },
  guide: {
    summary: 'Say what to run at the start of work, for validation and at handoff',
    load: () => require('./guide').guideCommand,
  },
  build: {
    summary: 'Compile the manifests into the catalog and wrappers, and enforce the gate',
    load: () => require('./build').buildCommand,
  },
  doctor: {
    summary: 'Check that the catalog is fresh and that each capability can start here',
    load: () => require('./doctor').doctorCommand,
  },
  init: {
    summary: 'Set up a project, or write a draft capability or mount',
    load: () => require('./init').initCommand,
  },
  import: {
    summary: 'Write drafts for the tasks of npm, just, Task, mise and make',
    load: () => require('./import').importCommand,
  },
  promote: {
    summary: 'Move capabilities towards active, or on to deprecated',
    load: () => require('./promote').promoteCommand,
  },
  demote: {
    summary: 'Move capabilities back towards draft',
    load: () => require('./demote').demoteCommand,
  },
  docs: {
    summary: 'Write a Markdown reference of the catalog',
    load: () => require('./docs').docsCommand,
  },
  completions: {
    summary: 'Print a completion script for bash, zsh or fish',
    load: () => require('./completions').completionsCommand,
  },
  mcp: {
    summary: 'Serve the catalog to agents over MCP, or add the server to a client',
    load: () => require('./mcp').mcpCommand,
  },
};
