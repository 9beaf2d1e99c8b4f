import {
  type Origin,
  POLICIES,
  type Policy,
  sideEffectsAbove,
} from '../../../runtime/catalog/capability';
import { toolspacesOver } from '../../../runtime/catalog/declarations';
import type { Collector } from '../../diagnostics/collector';
import { locator } from '../../diagnostics/place';
import type { DeclaredMount } from '../load/declarations';
import type { Composition } from './flows/compose';
import type { Member } from './mounts';

/** The mount files whose toolspace policies cover a member: its own, and its source's. */
export function coveringMounts(
  { id, definition }: Member,
  mounts: ReadonlyMap<string, DeclaredMount>,
): DeclaredMount[] {
  return toolspacesOver(id, definition.declaration.manifest.id).flatMap(
    (name) => mounts.get(name) ?? [],
  );
}

/** Every policy of a member, with where it came from. They only ever add up. */
export function resolvePolicies(
  member: Member,
  covering: DeclaredMount[],
  composition: Composition | undefined,
  report: Collector,
): Origin['policies'] {
  const { manifest, at } = member.definition.declaration;
  const { sideEffects = 'none' } = composition ?? manifest;
  const layers: Record<NonNullable<Origin['policies'][Policy]>[number], Policy[]> = {
    manifest: [
      ...(manifest.policies ?? []),
      ...(manifest.prompt ? ['require_confirmation' as const] : []),
    ],
    mount: member.mount?.policies ?? [],
    toolspace: covering.flatMap(({ file }) => file.policies ?? []),
    steps: composition?.policies ?? [],
    sideEffects: sideEffectsAbove(sideEffects, 'write') ? ['require_confirmation'] : [],
  };
  const origins: Origin['policies'] = {};
  for (const policy of POLICIES) {
    const from = (Object.keys(layers) as (keyof typeof layers)[]).filter((layer) =>
      layers[layer].includes(policy),
    );
    if (from.length > 0) origins[policy] = from;
  }

  if (origins.require_read_only && sideEffectsAbove(sideEffects, 'read')) {
    const guard = covering.find(({ file }) => file.policies?.includes('require_read_only'));
    const related = member.mount
      ? { place: at('sideEffects'), message: 'its side effects are declared here' }
      : guard && {
          place: locator(guard.source)('policies'),
          message: 'the toolspace is read-only',
        };
    const message = `\`${member.id}\` has side effects \`${sideEffects}\`, but must be read-only`;
    report.add('not-read-only', member.mount ? member.place : at('sideEffects'), message, {
      related,
    });
  }
  return origins;
}
