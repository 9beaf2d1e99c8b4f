// Reading one capability of a built project, at a cost that does not grow with the catalog.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import stripJsonComments from 'strip-json-comments';
import { projectFile, readText } from '../../runtime/base/disk';
import { CapabilityError, refusal } from '../../runtime/base/errors';
import { fingerprint, plainText } from '../../runtime/base/fingerprint';
import type { Entry, Fingerprints } from '../../runtime/catalog/capability';
import { openEntry } from '../../runtime/catalog/entry';
import { entryFile, WORKSPACE_FILE, workspaceFingerprint } from '../../runtime/catalog/layout';
import type { WorkspaceFile } from '../schemas/types';

export function staleCatalog(file: string, change: string): CapabilityError {
  return refusal('stale_catalog', `${file} ${change} since the last \`axf build\``, {
    kind: 'stale',
    file,
  });
}

/** The settings, not validated: `checkFresh` later shows that they are the ones which the build checked. */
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
  for (const name in sources) {
    const path = projectFile(projectRoot, name);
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
