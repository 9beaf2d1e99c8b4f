import type { CommandTable } from './command';
import { runCommand } from './commands/run';

/** Any command but `run` is loaded when it is used. The casts let the type checker see each export. */
export const COMMANDS: CommandTable = {
  run: { summary: 'Run a capability', load: () => runCommand },
  list: {
    summary: 'List or search the capabilities',
    load: () => (require('./commands/list') as typeof import('./commands/list')).listCommand,
  },
  inspect: {
    summary: 'Show one capability and its launch plan',
    load: () =>
      (require('./commands/inspect') as typeof import('./commands/inspect')).inspectCommand,
  },
  guide: {
    summary: 'Say what to run at the start of work, for validation and at handoff',
    load: () => (require('./commands/guide') as typeof import('./commands/guide')).guideCommand,
  },
  history: {
    summary: 'Show what agents and people have run in this project',
    load: () =>
      (require('./commands/history') as typeof import('./commands/history')).historyCommand,
  },
  build: {
    summary: 'Compile the manifests into the catalog and wrappers, and enforce the gate',
    load: () => (require('./commands/build') as typeof import('./commands/build')).buildCommand,
  },
  doctor: {
    summary: 'Check that the catalog is fresh and that each capability can start here',
    load: () => (require('./commands/doctor') as typeof import('./commands/doctor')).doctorCommand,
  },
  init: {
    summary: 'Set up a project, or write a draft capability or mount',
    load: () => (require('./commands/init') as typeof import('./commands/init')).initCommand,
  },
  import: {
    summary: 'Write drafts for the tasks of npm, just, Task, mise and make',
    load: () => (require('./commands/import') as typeof import('./commands/import')).importCommand,
  },
  promote: {
    summary: 'Move capabilities towards active, or on to deprecated',
    load: () =>
      (require('./commands/promote-demote') as typeof import('./commands/promote-demote'))
        .promoteCommand,
  },
  demote: {
    summary: 'Move capabilities back towards draft',
    load: () =>
      (require('./commands/promote-demote') as typeof import('./commands/promote-demote'))
        .demoteCommand,
  },
  docs: {
    summary: 'Write a Markdown reference of the catalog',
    load: () => (require('./commands/docs') as typeof import('./commands/docs')).docsCommand,
  },
  completions: {
    summary: 'Print a completion script for bash, zsh or fish',
    load: () =>
      (require('./commands/completions') as typeof import('./commands/completions'))
        .completionsCommand,
  },
  mcp: {
    summary: 'Serve the catalog to agents over MCP, or add the server to a client',
    load: () => (require('./commands/mcp') as typeof import('./commands/mcp')).mcpCommand,
  },
};
