import { relative } from 'node:path';
import { usageError } from '../../../runtime/base/errors';
import { didYouMean } from '../../../runtime/base/suggest';
import { printable } from '../../../runtime/base/text';
import { type Capability, commandPath } from '../../../runtime/catalog/capability';
import type { Changes, ProjectEdit } from '../../authoring/init/project-edit';
import type { BuildResult } from '../../build-project';
import { COMMON_OPTIONS } from '../../catalog/call-syntax/options';
import { type Command, refuseOperands } from '../command';
import { nextSteps, openProject, printWarnings, rebuild, trial } from '../edit-project';
import { print, printJson } from '../terminal';
import { printBuildResult } from './build';

const KINDS = ['capability', 'mount'] as const;

interface Plan {
  changes: Changes;
  /** What to say once it is built. */
  advice(result: BuildResult): string | Promise<string>;
}

export const initCommand: Command = {
  usage: [
    'init [options]',
    'init capability <id> [-- <command> <word>...]',
    'init mount <toolspace> [<module>...]',
  ],
  details: 'Each form builds when it is done, and overwrites nothing.',
  options: COMMON_OPTIONS,
  operands: KINDS,
  async run({ options, operands: [kind, name, ...more], words }) {
    if (kind !== undefined && !KINDS.some((known) => known === kind))
      throw usageError(
        `\`axf init\` has no form \`${kind}\``,
        didYouMean(kind, KINDS) ?? 'see `axf init --help`; name a folder with --project-root',
      );
    if (kind !== undefined && name === undefined)
      throw usageError(
        `\`axf init ${kind}\` needs a name`,
        `write \`axf init ${kind} ${kind === 'mount' ? 'agent' : 'db.migrate'}\``,
      );
    if (kind === 'capability' && !words.includes('--')) refuseOperands('init capability', more);
    const project = openProject(options);
    if (!project) return 1;

    const { changes, advice } =
      name === undefined
        ? planProject(project)
        : kind === 'mount'
          ? planMount(project, name, more)
          : planCapability(project, name, more);
    const objection = changes.size > 0 ? project.objectionTo(changes) : undefined;
    if (objection !== undefined)
      throw usageError(`nothing was written: ${objection}`, 'choose another name');
    project.save(changes);
    printWarnings(project);
    const files = project.namesOf(changes);
    const result = await rebuild(project);
    if (options.has('json')) {
      printJson({ ok: result.ok, files, diagnostics: result.diagnostics });
    } else {
      const where = relative('.', project.root);
      for (const file of files) print(`Wrote ${printable(file)}\n`);
      const wasProject = !project.isNew && changes.size === 0;
      if (wasProject)
        print(`${where === '' ? 'This' : printable(project.root)} is already an axf project\n`);
      if (wasProject && where.startsWith('..'))
        print('To start another one here, add `--project-root .`\n');
      printBuildResult(result);
      if (result.ok) print(printable(await advice(result)));
    }
    return result.ok ? 0 : 1;
  },
};

function drafts(): typeof import('../../authoring/init/drafts') {
  return require('../../authoring/init/drafts');
}

function planProject(project: ProjectEdit): Plan {
  if (!project.isNew) project.setUpTools();
  const isEmpty = project.sources.files.length === 0;
  return {
    changes: isEmpty ? drafts().starter(project) : new Map(),
    async advice({ outDir }) {
      const { typedCallsAdvice } =
        require('../../authoring/init/typed-calls') as typeof import('../../authoring/init/typed-calls');
      const typedCalls = await typedCallsAdvice(project.root, outDir);
      const steps = nextSteps([
        isEmpty
          ? ['axf run hello', 'Run the starter capability']
          : ['axf list', 'See the capabilities'],
        ['axf import', 'Draft the tasks of package.json, just, Task, mise and make'],
        ['axf init capability <id> -- <command>', 'Draft a command of your own'],
      ]);
      return typedCalls ? `${steps}\n${typedCalls}\n` : steps;
    },
  };
}

function planCapability(project: ProjectEdit, typed: string, commandLine: string[]): Plan {
  const id = drafts().fullId(typed);
  return {
    changes: drafts().draftCapability(project, id, commandLine),
    advice({ catalog }) {
      const path = commandPath(catalog?.capabilities[id] as Capability);
      return nextSteps([
        [
          'axf build',
          `After you set its ${commandLine.length > 0 ? '' : 'command, '}summary and sideEffects`,
        ],
        [trial(path), 'Try it'],
        [`axf promote ${path}`, 'Move it towards active'],
      ]);
    },
  };
}

function planMount(project: ProjectEdit, toolspace: string, modules: string[]): Plan {
  return {
    changes: drafts().draftMount(project, toolspace, modules),
    advice: () =>
      (modules.length > 0
        ? ''
        : '\nAn entry of moduleMounts looks like "repo": { "source": "workspace.repo", "capabilities": ["status"] }\n') +
      nextSteps([
        ['axf build', 'After you choose its capabilities, defaults and policies'],
        ['axf list --all', 'See what it offers'],
      ]),
  };
}
