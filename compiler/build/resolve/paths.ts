import { didYouMean } from '../../../runtime/base/suggest';
import { joinWords, quoted } from '../../../runtime/base/text';
import { type Capability, shortPathOf } from '../../../runtime/catalog/capability';
import { isCalledImplicitly, isReservedPath, rivalsAmong } from '../../catalog/short-paths';
import type { Collector } from '../../diagnostics/collector';
import type { Locator } from '../../diagnostics/place';
import type { Named } from './ids';

export type PathClaim = Pick<Capability, 'path' | 'rivals'>;

/** Gives each ID its short path, unless another wants it too and `prefer` does not settle that. */
export function assignPaths(
  items: Named[],
  prefer: string[],
  at: Locator,
  report: Collector,
): Map<string, PathClaim> {
  const claims = new Map<string, PathClaim>();
  for (const { id, place } of items) {
    const path = shortPathOf(id);
    if (isCalledImplicitly(id))
      report.add(
        'reserved-name',
        place,
        `awaiting or printing its group would run \`${id}\`, so its wrapper is only in \`byId\``,
      );
    claims.set(id, { path: isReservedPath(path) ? null : path });
    if (isReservedPath(path))
      report.add(
        'reserved-path',
        place,
        `\`${id}\` gets no short path, since \`${path}\` starts like a full ID`,
      );
  }

  const rivals = rivalsAmong(items.map(({ id }) => id));
  const preferred = new Set(prefer);
  for (const { id, place } of items) {
    const others = rivals.get(id);
    if (!others) continue;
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
