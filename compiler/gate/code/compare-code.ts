// Warns of every change in the files and tasks that a capability may run.

import { posix } from 'node:path';
import { own } from '../../../runtime/base/json-value';
import {
  type Capability,
  type Catalog,
  isReleased,
  PLATFORMS,
  restArgument,
} from '../../../runtime/catalog/capability';
import { withInlineSteps } from '../../../runtime/catalog/flow';
import { capabilityOn } from '../../../runtime/catalog/platforms';
import { nameInProject, targetOf } from '../../../runtime/catalog/target';
import { withHostVars } from '../../../runtime/plan/host-vars';
import type { Resolution } from '../../build/resolve/catalog';
import { allTexts } from '../../runners/data';
import { sentWords } from '../../runners/fit/sent-words';
import { reachable } from '../../runners/reader';
import { readerOf } from '../../runners/readers';
import { UNKNOWN } from '../../runners/shell/marks';
import type { Commit } from '../base/commit';
import { placeIn } from '../compare/catalogs';
import { isReleasedAfterReview } from '../compare/pair';
import { type Finding, finding } from '../finding';
import { FileChanges } from './file-changes';
import type { Change, Followed, Lead } from './lead';
import { ScriptImports } from './script-imports';
import { scriptLeads } from './script-leads';
import { shellLeads } from './shell-leads';
import { TaskChanges } from './task-changes';

const MOST_LISTED = 3;

/**
 * Only today's files are followed: the base can lead to other files only through one that has changed.
 * `outDir` is left out, since it changes with every manifest.
 */
export function compareCode(
  commit: Commit,
  base: Catalog,
  head: Resolution,
  outDir: string,
): Finding[] {
  const [files, tasks] = [new FileChanges(commit), new TaskChanges(commit)];
  const imports = new ScriptImports(files, tasks);
  const follow = (lead: Lead): Followed => {
    if (lead.kind === 'task') return tasks.follow(lead);
    if (lead.kind === 'shell') return { changes: [], leads: shellLeads(lead, files, tasks) };
    if (
      lead.name.startsWith(`${outDir}/`) &&
      /\/(index\.(mjs|d\.mts)|catalog\.json)$/.test(lead.name)
    )
      return { changes: [], leads: [] };
    const { changes, content } = files.compare(lead);
    return { changes, leads: content ? scriptLeads(lead, content, imports) : [] };
  };
  const known = new Map<string, { changes: Change[]; keys: string[] }>();
  const keysOf = (leads: Lead[]): string[] => [
    ...new Set(leads.map((lead) => JSON.stringify(lead))),
  ];
  const next = (key: string): string[] => {
    if (!known.has(key)) {
      const { changes, leads } = follow(JSON.parse(key));
      known.set(key, { changes, keys: keysOf(leads) });
    }
    return known.get(key)?.keys ?? [];
  };

  return Object.values(base.capabilities).flatMap((before) => {
    const after = own(head.catalog.capabilities, before.id);
    if (!after || !(isReleased(before) || isReleasedAfterReview(before, after))) return [];
    const changes = reachable(
      keysOf(leadsOf({ ...after, importedFrom: after.importedFrom ?? before.importedFrom })),
      next,
    ).flatMap((key) => known.get(key)?.changes ?? []);
    return [...new Set(changes.map(({ rule }) => rule))].map((rule) => {
      const texts = [
        ...new Set(changes.filter((one) => one.rule === rule).map(({ text }) => text)),
      ];
      const hidden = texts.splice(MOST_LISTED).length;
      const field =
        rule === 'task-changed' && after.importedFrom ? 'importedFrom' : 'executionTarget';
      return finding(
        rule,
        after.id,
        placeIn(head, after.id, [field]),
        `\`${after.id}\`: ${texts.join('; ')}${hidden ? `; and ${hidden} more` : ''}`,
      );
    });
  });
}

function leadsOf(capability: Capability): Lead[] {
  const { importedFrom, envFiles = [] } = capability;
  const runner = importedFrom && readerOf(importedFrom.runner)?.runners[0];
  const variants = [undefined, ...PLATFORMS].flatMap(
    (platform) => capabilityOn(capability, platform) ?? [],
  );
  return [
    ...(runner
      ? [
          {
            kind: 'task',
            runner,
            folder: '.',
            file: importedFrom.file,
            name: importedFrom.task,
          } as const,
        ]
      : []),
    ...envFiles.map((name): Lead => ({ kind: 'file', name, folder: '.' })),
    // Names count from the project root, which is what `{root}` is in a checkout.
    ...[...new Set(variants)]
      .flatMap(withInlineSteps)
      .flatMap((one) =>
        targetLeads(withHostVars(one, { executionRoot: '.', cwd: '.', platform: 'linux' })),
      ),
  ];
}

function targetLeads(capability: Capability): Lead[] {
  const target = targetOf(capability);
  if (target.kind === 'module')
    return [{ kind: 'file', name: target.file, folder: '.', isScript: true }];
  if (target.kind !== 'process') return [];
  const { command, launcherArgs, file, cwd, env = {} } = target;
  const folder = posix.normalize(cwd.path);
  const name = file && nameInProject(file);
  // A caller's `rest` words and options are the caller's own doing.
  const words = sentWords(capability).flatMap((word) =>
    typeof word === 'string'
      ? word
      : word.flag || word.argument === restArgument(capability)
        ? []
        : UNKNOWN,
  );
  return [
    ...(name
      ? [{ kind: 'file', name, folder, isProgram: command === undefined, isScript: true } as const]
      : []),
    { kind: 'shell', code: [command ?? ':', ...launcherArgs, ...words], folder },
    {
      kind: 'shell',
      code: [':', ...allTexts([env, capability.defaults, capability.fixed])],
      folder,
    },
  ];
}
