// Reading one capability of a built project, at a cost that does not grow with the catalog.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import stripJsonComments from 'strip-json-comments';
import type { Entry, Fingerprints } from '../../runtime/catalog';
import { openEntry } from '../../runtime/entry';
import { CapabilityError } from '../../runtime/errors';
import { fingerprint, plainText } from '../../runtime/fingerprint';
import { locate, probe, readText } from '../../runtime/host';
import { type Found, findByPath, unknownCapability } from '../command-line/find-by-path';
import type { WorkspaceFile } from '../schemas/types';
import { entryFile, outDirOf, WORKSPACE_FILE, workspaceFingerprint } from './layout';

export function staleCatalog(file: string, change: string): CapabilityError {
  return new CapabilityError(
    'stale_catalog',
    `${file} ${change} since the last \`axf build\``,
    'run `axf build`',
  );
}

/** Unvalidated: the caller goes on to prove that these are the settings which the build validated. */
export function readWorkspace(projectRoot: string): WorkspaceFile {
  return parseWorkspace(readText(join(projectRoot, WORKSPACE_FILE)) ?? '{}');
}

function parseWorkspace(text: string): WorkspaceFile {
  try {
    return JSON.parse(stripJsonComments(plainText(text), { trailingCommas: true })) ?? {};
  } catch {
    throw new CapabilityError(
      'stale_catalog',
      `${WORKSPACE_FILE} is not valid JSON`,
      'run `axf build` to see why',
    );
  }
}

export function readJson(path: string): unknown {
  return JSON.parse(readFileSync(path, 'utf8'));
}

/** Refuses unless each of these sources has the content that was compiled. */
export function checkFresh(projectRoot: string, sources: Fingerprints): void {
  const host = { platform: process.platform, projectRoot, probe };
  for (const name in sources) {
    const path = locate(host, name);
    if (sources[name] === null) {
      if (existsSync(path)) throw staleCatalog(name, 'was added');
      continue;
    }
    const text = readText(path);
    if (text === undefined) throw staleCatalog(name, 'was removed');
    const now =
      name === WORKSPACE_FILE ? workspaceFingerprint(parseWorkspace(text)) : fingerprint(text);
    if (now !== sources[name]) throw staleCatalog(name, 'has changed');
  }
}

/** Reads entries by ID, as they were built. */
export function entryReader(
  projectRoot: string,
  outDir: string,
): (id: string) => Entry | undefined {
  return (id) => {
    const name = `${outDir}/${entryFile(id)}`;
    const path = join(projectRoot, name);
    return existsSync(path) ? openEntry(name, () => readJson(path)) : undefined;
  };
}

/** The capability that the leading words name, provided that its sources have not changed. */
export function readEntry(projectRoot: string, words: readonly string[]): Found<Entry> {
  const outDir = outDirOf(readWorkspace(projectRoot));
  const whole = (): typeof import('./read-catalog') => require('./read-catalog');
  const found = findByPath(words, entryReader(projectRoot, outDir), () =>
    whole().readCatalog(projectRoot),
  );
  if (found) {
    checkFresh(projectRoot, found.entry.sources);
    return found;
  }
  const all = whole().readCatalog(projectRoot);
  throw whole().lostEntry(words, all, outDir) ?? unknownCapability(words, all);
}
