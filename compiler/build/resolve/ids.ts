import { camelCase, kebabCase } from '../../../runtime/base/text';
import { prefixesOf, SCOPES } from '../../../runtime/catalog/capability';
import type { Collector } from '../../diagnostics/collector';
import type { Place } from '../../diagnostics/place';
import { KEBAB } from '../../schemas/parts';

/** Each ID names a file, and file names end at 255 bytes. */
const MAX_ID_LENGTH = 200;
const ID = new RegExp(`^(global|workspace|toolspace\\.${KEBAB})(\\.${KEBAB})+$`);

export interface Named {
  id: string;
  place: Place;
}

export function isValidId(id: string): boolean {
  return id.length <= MAX_ID_LENGTH && ID.test(id);
}

export function checkIdForm({ id, place }: Named, report: Collector): boolean {
  if (isValidId(id)) return true;
  if (id.length > MAX_ID_LENGTH) {
    report.add('invalid-id', place, `the ID is over the limit of ${MAX_ID_LENGTH} characters`, {
      help: 'shorten it',
    });
    return false;
  }
  const parts = id.split(/[.:/]/).map(kebabCase);
  const hasScope = SCOPES.some((scope) => scope === parts[0]);
  const repaired = [...(hasScope ? [] : ['workspace']), ...parts].join('.');
  const help = isValidId(repaired) ? `did you mean \`${repaired}\`?` : undefined;
  report.add('invalid-id', place, `\`${id}\` is not a valid ID`, { help });
  return false;
}

/** Reports IDs that clash, and returns the first of each. */
export function uniqueIds<Item extends Named>(items: Item[], report: Collector): Item[] {
  const byName = new Map<string, Item>();
  for (const item of items) {
    const first = byName.get(camelCase(item.id));
    if (!first) {
      byName.set(camelCase(item.id), item);
      continue;
    }
    const clash =
      first.id === item.id ? 'is declared twice' : `and \`${first.id}\` are the same in camelCase`;
    report.add('duplicate-id', item.place, `\`${item.id}\` ${clash}`, {
      related: { place: first.place, message: 'the other one' },
    });
  }
  for (const [name, item] of byName) {
    for (const prefix of prefixesOf(name)) {
      const shorter = byName.get(prefix);
      if (!shorter) continue;
      report.add('id-prefix', shorter.place, `\`${shorter.id}\` is a prefix of \`${item.id}\``, {
        help: `an ID is a command or a group, never both: rename it, to \`${shorter.id}.run\` for example`,
        related: { place: item.place, message: 'the longer ID' },
      });
    }
  }
  return [...byName.values()];
}
