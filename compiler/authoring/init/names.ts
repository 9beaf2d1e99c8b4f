import { camelCase, kebabCase } from '../../../runtime/base/text';
import { prefixesOf, SCOPES, shortPathOf } from '../../../runtime/catalog/capability';

const LONGEST_PART = 60;

/** Any name as one part of an ID: `test:unit` is `test-unit`. Empty when no letter of it can stay. */
export function slug(name: string): string {
  const plain = name.normalize('NFKD').replace(/\p{M}/gu, '').replaceAll('ß', 'ss');
  // `E2E` is one word, though a capital follows a digit.
  const words = plain
    .split(/[^A-Za-z\d]+/)
    .map((word) => (/[a-z]/.test(word) ? word : word.toLowerCase()));
  return kebabCase(words.join('-').slice(0, LONGEST_PART));
}

/** The first free one of `wanted`, or else the last of them with a number. */
export function firstFree(wanted: string[], isFree: (name: string) => boolean): string {
  let found = wanted.find(isFree);
  for (let number = 2; found === undefined; number++)
    found = [`${wanted.at(-1)}-${number}`].find(isFree);
  return found;
}

/** The short paths that a catalog's IDs have or want. A new ID that keeps clear of them clashes with nothing. */
export class ShortPaths {
  readonly #commands = new Set<string>(SCOPES);
  readonly #groups = new Set<string>();

  constructor(ids: Iterable<string>) {
    for (const id of ids) this.take(shortPathOf(id));
  }

  take(path: string): void {
    this.#commands.add(camelCase(path));
    for (const prefix of prefixesOf(camelCase(path))) this.#groups.add(prefix);
  }

  canBeGroup(path: string): boolean {
    return !prefixesOf(`${camelCase(path)}.`).some((prefix) => this.#commands.has(prefix));
  }

  canBeCommand(path: string): boolean {
    return this.canBeGroup(path) && !this.#groups.has(camelCase(path));
  }
}
