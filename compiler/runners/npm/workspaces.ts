import { posix } from 'node:path';
import type { JsonObject } from '../../../runtime/base/api';
import { jsonIn, objectOf, textsOf, yamlIn } from '../data';
import { type Files, reachable } from '../reader';

export const PACKAGE_FILE = 'package.json';

export function packageIn(file: string, files: Files): JsonObject {
  return jsonIn(file, files.read(file) ?? '{}');
}

/** Yarn 2 and later. */
export function isBerry({ packageManager, read }: Files): boolean {
  return (
    packageManager === 'yarn@berry' ||
    (packageManager === 'yarn' && read('.yarnrc.yml') !== undefined)
  );
}

/** The root's package.json, and that of each workspace package. */
export function packageFiles(files: Files): string[] {
  if (files.packageManager?.startsWith('pnpm')) {
    const { packages } = yamlIn('pnpm-workspace.yaml', files.read('pnpm-workspace.yaml') ?? '');
    return [...new Set([PACKAGE_FILE, ...files.find(globsOf('.', textsOf(packages)))])];
  }
  return reachable([PACKAGE_FILE], (file) => {
    if (file !== PACKAGE_FILE && !isBerry(files)) return [];
    const { workspaces } = packageIn(file, files);
    const globs = globsOf(
      posix.dirname(file),
      textsOf(objectOf(workspaces).packages ?? workspaces),
    );
    // For npm, a `!` holds only until a later entry names the package again.
    const exclusions = (index: number): string[] =>
      globs
        .slice((files.packageManager ?? 'npm') === 'npm' ? index : 0)
        .filter((glob) => glob.startsWith('!'));
    return globs
      .flatMap((glob, index) =>
        glob.startsWith('!') ? [] : files.find([glob, ...exclusions(index)]),
      )
      .sort();
  });
}

function globsOf(folder: string, patterns: string[]): string[] {
  return patterns.map((pattern) =>
    pattern.replace(/^(!?)(.*)/s, (_, not, path) => not + posix.join(folder, path, PACKAGE_FILE)),
  );
}
