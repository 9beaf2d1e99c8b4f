import type { SideEffects } from '../../../runtime/base/api';
import { usageError } from '../../../runtime/base/errors';
import type { Capability } from '../../../runtime/catalog/capability';
import { CompileCache } from '../../build/cache';
import type { Declaration } from '../../build/load/declarations';
import { loadSources } from '../../build/load/load-sources';
import { type Resolution, resolveCatalog } from '../../build/resolve/catalog';
import type { Member } from '../../build/resolve/mounts';
import { type BuildResult, buildProject } from '../../build-project';
import { type Diagnostic, hasErrors } from '../../diagnostics/diagnostic';
import { editJson, type ObjectEdit } from './json-edits';
import { type Move, type MoveRequest, planMoves, type Skip } from './plan-moves';
import { type EditedFile, saveFiles } from './save-files';
import { select } from './select';
import { type Snapshot, snapshotOf } from './snapshot';
import { clearAbandonedSaves } from './staging';
import { withUnsaved } from './unsaved-tree';

export type MoveOutcome =
  /** No file was changed, because of these errors. */
  { refused: Diagnostic[] } | { moves: Move[]; skipped: Skip[]; build?: BuildResult };

/** Works from the sources, so the catalog may be stale or missing. */
export async function moveLifecycle(
  projectRoot: string,
  words: string[],
  request: MoveRequest,
  isDryRun: boolean,
  askForLevel?: (capability: Capability) => Promise<SideEffects>,
): Promise<MoveOutcome> {
  // A killed run may have made this move already, in which case no save follows to clear up.
  if (!isDryRun) clearAbandonedSaves(projectRoot);
  const cache = new CompileCache();
  const snapshot = snapshotOf(projectRoot);
  const current = resolveCatalog(loadSources(snapshot), cache);
  const errorsIn = (diagnostics: Diagnostic[]): Diagnostic[] =>
    diagnostics.filter(({ severity, code }) => severity === 'error' && code !== 'outdated-output');
  // A move can cure these. Any other error may hide a capability, or its true state.
  const isCurable = ({ code }: Diagnostic): boolean =>
    code === 'unknown-side-effects' || code === 'unknown-replacement' || code === 'unsafe-flow';
  if (hasErrors(current.diagnostics.filter((one) => !isCurable(one))))
    return { refused: errorsIn(current.diagnostics) };

  const selection = select(words, current.catalog);
  const { sideEffects } = request;
  if (
    sideEffects &&
    !selection.capabilities.some(
      (one) => one.sideEffects === 'unknown' || one.sideEffects === sideEffects,
    )
  )
    throw usageError(
      '--side-effects only replaces `unknown`',
      'change a declared level in the manifest, where a reviewer sees it',
    );
  const plan = planMoves(selection, {
    ...request,
    replacedBy: successorId(request.replacedBy, current),
  });

  for (const move of plan.moves) {
    const isUnknown =
      current.members.get(move.id)?.definition.declaration.manifest.sideEffects === 'unknown';
    // A flow that leaves its level out takes it from its steps.
    if (!isUnknown) move.sideEffects = undefined;
    else if (move.to !== 'draft')
      move.sideEffects ??= await askForLevel?.(current.catalog.capabilities[move.id] as Capability);
  }

  const files = editedFiles(snapshot, plan.moves, current);
  const options = { projectRoot, advisoryGate: true };
  const trial = await buildProject(
    { ...options, check: true },
    cache,
    withUnsaved(snapshot, new Map(files.map(({ name, after }) => [name, after]))),
  );
  const refused = errorsIn(trial.diagnostics).map((one) =>
    one.code === 'unknown-side-effects'
      ? { ...one, help: 'add --side-effects none, read, write or destructive' }
      : one,
  );
  if (refused.length > 0) return { refused };
  if (isDryRun) return plan;
  saveFiles(projectRoot, files);
  return { ...plan, build: await buildProject(options, cache) };
}

/** The manifest needs a full ID, but a short path is what people type. */
function successorId(name: string | undefined, { catalog }: Resolution): string | undefined {
  if (name === undefined) return undefined;
  const { capabilities, isGlob } = select(name.split(' '), catalog);
  if (isGlob) throw usageError('--replaced-by takes one capability, not a glob');
  return capabilities[0]?.id;
}

function editedFiles(snapshot: Snapshot, moves: Move[], { members }: Resolution): EditedFile[] {
  return Array.from(
    Map.groupBy(moves, ({ file }) => file),
    ([name, inFile]) => {
      const edits = inFile.flatMap((move) =>
        editsFor(move, (members.get(move.id) as Member).definition.declaration),
      );
      const before = snapshot.textOf(name) as string;
      return { name, before, after: editJson(before, edits) };
    },
  );
}

/** Values go into the capability's own object, never into a module's `shared`, which others use. */
function editsFor(
  { from, to, sideEffects, deprecation }: Move,
  { ownPath, at, manifest }: Declaration,
): ObjectEdit[] {
  const hasOwnDeprecation =
    manifest.deprecation !== undefined && at('deprecation').path[0] !== 'shared';
  const own: ObjectEdit = {
    path: ownPath,
    set: {
      ...(sideEffects && { sideEffects }),
      ...(from !== to && { lifecycleState: to }),
      ...(deprecation && !hasOwnDeprecation && { deprecation }),
    },
    after: ['lifecycleState', 'sideEffects'],
    remove: from === 'deprecated' && to !== from ? 'deprecation' : undefined,
  };
  return deprecation && hasOwnDeprecation
    ? [own, { path: [...ownPath, 'deprecation'], set: deprecation }]
    : [own];
}
