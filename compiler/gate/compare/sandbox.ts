import { posix } from 'node:path';
import { isWithin } from '../../../runtime/base/host';
import { joinWords, quoted } from '../../../runtime/base/text';
import type { Capability } from '../../../runtime/catalog/capability';
import { declaredFolders } from '../../../runtime/catalog/capability';
import { demandWith, isConfined } from '../../../runtime/catalog/sandbox-demand';
import type { Pair } from './pair';

const WHEN = ['never', 'only where its label grants something', 'always'];

/** An index into WHEN. */
function howOftenConfined(capability: Capability): number {
  const demand = demandWith(capability, {});
  return [{ ...demand, forReaders: true }, demand].filter((one) => isConfined(capability, one))
    .length;
}

/** Those of `folders` that none of `others` holds. Where a root lies on a host is not known here. */
function beyond(others: string[], folders: string[]): string[] {
  const placed = (folder: string): string =>
    folder.startsWith('/')
      ? `/disk${folder}`
      : folder.startsWith('~/')
        ? `/${folder}`
        : `/root/${folder}`;
  return folders.filter(
    (folder) => !others.some((other) => isWithin(placed(other), placed(folder), posix)),
  );
}

export function compareSandbox({ before, after, note }: Pair): void {
  // At one level and with the same policies, since changes to those have findings of their own.
  const rebased = { ...before, sideEffects: after.sideEffects, policies: after.policies };
  const [from, to] = [rebased, after].map(howOftenConfined) as [number, number];
  const field = [after.sandbox === false ? 'sandbox' : 'writes'];
  const change = `it was confined ${WHEN[from]}, and is now ${WHEN[to]}`;
  if (before.writes && !after.writes) note('writes-dropped', field, '`writes` is gone');
  else if (after.sandbox === false && before.sandbox !== false)
    note('sandbox-weakened', field, 'it now has "sandbox": false');
  else if (to < from) note('sandbox-weakened', field, change);
  else if (to > from) note('sandbox-tightened', field, change);
  if (from === 0 || to === 0) return;

  const listed = (folders: string[]): string => joinWords(folders.map(quoted), 'and');
  const gained = beyond(declaredFolders(before), declaredFolders(after));
  if (gained.length > 0) note('writes-widened', field, `it may now write ${listed(gained)}`);
  const lost = beyond(declaredFolders(after), declaredFolders(before));
  if (lost.length > 0 && !(before.writes && !after.writes))
    note('sandbox-tightened', field, `it may no longer write all of ${listed(lost)}`);
}
