import { lstatSync, readlinkSync } from 'node:fs';
import { dirname, join, parse, resolve, sep } from 'node:path';

const MOST_LINKS = 40;

/** Follows links part by part: realpath needs the file to exist, and `link/..` is the parent of the link's target. */
export function followLinks(from: string, path: string, budget = { links: MOST_LINKS }): string {
  // Windows, unlike POSIX, removes `..` before it looks at the disk.
  const whole = sep === '/' ? path : resolve(from, path);
  const { root } = parse(whole);
  let current = root || from;
  for (const part of whole.slice(root.length).split(sep)) {
    current = join(current, part);
    if (lstatSync(current, { throwIfNoEntry: false })?.isSymbolicLink()) {
      if (budget.links-- === 0) throw new Error('too many symbolic links');
      current = followLinks(dirname(current), readlinkSync(current), budget);
    }
  }
  return current;
}
