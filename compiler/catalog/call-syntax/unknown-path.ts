import { CapabilityError } from '../../../runtime/base/errors';
import { closest } from '../../../runtime/base/suggest';
import { kebabCase, quoted } from '../../../runtime/base/text';
import { type Capability, commandPath } from '../../../runtime/catalog/capability';

const MOST_SHOWN = 8;

/** `listing` is how this caller can see every capability. */
export function unknownCapability(
  words: readonly string[],
  all: readonly Capability[],
  listing = '`axf list`',
): CapabilityError {
  const firstOption = words.findIndex((word) => word.startsWith('-'));
  const typed = firstOption === -1 ? words : words.slice(0, Math.max(1, firstOption));
  const byName = new Map(
    all.flatMap((one) => [[one.path ?? one.id, one] as const, [one.id, one] as const]),
  );
  const refuse = (count: number, hint: string): CapabilityError =>
    new CapabilityError(
      'unknown_capability',
      `there is no capability ${quoted(typed.slice(0, count).join(' '))}`,
      hint,
    );
  const dotted = (count: number): string =>
    typed
      .slice(0, count)
      .flatMap((word) => word.split(/[.:/ ]/))
      .map(kebabCase)
      .join('.');
  const membersOf = (count: number): Capability[] =>
    [...byName].filter(([name]) => name.startsWith(`${dotted(count)}.`)).map(([, one]) => one);

  // Words past the first wrong one may be values, secrets among them, so they are not echoed.
  let known = 0;
  while (known < typed.length && membersOf(known + 1).length > 0) known++;
  for (let count = Math.min(typed.length, known + 4); count > known; count--) {
    const match = byName.get(closest(dotted(count), byName.keys()) ?? '');
    if (match) return refuse(count, `did you mean ${quoted(commandPath(match))}?`);
  }
  const nearby =
    known > 0 ? membersOf(known) : all.filter(({ id }) => id.endsWith(`.${dotted(1)}`));
  const shown = nearby.slice(0, MOST_SHOWN).map((one) => quoted(commandPath(one)));
  const more = nearby.length > MOST_SHOWN ? `, and more in ${listing}` : '';
  return refuse(known + 1, shown.length > 0 ? `try ${shown.join(', ')}${more}` : `see ${listing}`);
}
