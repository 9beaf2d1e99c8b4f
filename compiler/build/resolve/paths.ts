import { didYouMean } from '../../../runtime/base/suggest';
import { camelCase, compareText, joinWords, quoted } from '../../../runtime/base/text';
import { type Capability, SCOPES, type Scope } from '../../../runtime/catalog/capability';
import type { Collector } from '../../diagnostics/collector';
import type { Locator } from '../../diagnostics/place';
import { type Named, prefixesOf } from './ids';

export type PathClaim = Pick<Capability, 'path' | 'rivals'>;

export function scopeOf(id: string): Scope {
  return id.slice(0, id.indexOf('.')) as Scope;
}

export function shortPathOf(id: string): string {
  return id.slice(id.indexOf('.') + 1);
}

/** Gives each ID its short path, unless another wants it too and `prefer` does not settle that. */
export function assignPaths(
  items: Named[],
  prefer: string[],
  at: Locator,
  report: Collector,
): Map<string, PathClaim> {
  const claims = new Map<string, PathClaim>();
  const byPath = new Map<string, string[]>();
  for (const { id, place } of items) {
    const path = shortPathOf(id);
    // It could be read as a full ID, which a later file might declare.
    const isReserved = SCOPES.some((scope) => `${path}.`.startsWith(`${scope}.`));
    claims.set(id, { path: isReserved ? null : path });
    if (isReserved)
      report.add(
        'reserved-path',
        place,
        `\`${id}\` gets no short path, since \`${path}\` starts like a full ID`,
      );
    else byPath.set(camelCase(path), [...(byPath.get(camelCase(path)) ?? []), id]);
  }

  const rivals = new Map<string, Set<string>>();
  const oppose = (id: string, other: string): void => {
    rivals.set(id, (rivals.get(id) ?? new Set<string>()).add(other));
  };
  for (const [path, ids] of byPath) {
    const contenders = [path, ...prefixesOf(path)].flatMap((prefix) => byPath.get(prefix) ?? []);
    for (const id of ids) {
      // Within one scope such a clash is an error about the IDs themselves.
      for (const other of contenders.filter((contender) => scopeOf(contender) !== scopeOf(id))) {
        oppose(id, other);
        oppose(other, id);
      }
    }
  }

  const preferred = new Set(prefer);
  for (const { id, place } of items) {
    if (!rivals.has(id)) continue;
    const others = [...(rivals.get(id) ?? [])].sort(compareText);
    const winner = others.find((other) => preferred.has(other));
    if (preferred.has(id) && winner) {
      report.add(
        'invalid-prefer',
        at(prefer.indexOf(id)),
        `\`${id}\` and \`${winner}\` cannot both be preferred`,
      );
    }
    if (preferred.has(id)) continue;
    claims.set(id, { path: null, rivals: others });
    if (winner) continue;
    const message = `\`${id}\` does not get the short path \`${shortPathOf(id)}\`, which clashes with ${joinWords(others.map(quoted), 'and')}`;
    report.add('ambiguous-path', place, message);
  }
  return claims;
}

export function checkPreferred(
  prefer: string[],
  ids: ReadonlySet<string>,
  at: Locator,
  report: Collector,
): void {
  for (const [index, id] of prefer.entries()) {
    if (ids.has(id)) continue;
    report.add(
      'invalid-prefer',
      at(index),
      `\`prefer\` names \`${id}\`, which is no capability's ID`,
      { help: didYouMean(id, ids) },
    );
  }
}
