import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '../../../runtime/base/disk';
import { CapabilityError, toProblem } from '../../../runtime/base/errors';
import { fingerprint } from '../../../runtime/base/fingerprint';
import {
  type Capability,
  type Fingerprints,
  FORMAT_VERSION,
  isReleased,
} from '../../../runtime/catalog/capability';
import { openEntry, unusableCatalog } from '../../../runtime/catalog/entry';
import {
  CATALOG_FILE,
  DECLARATIONS_FILE,
  entryFile,
  GENERATED_NOTICE,
  LOADER_FILE,
  outDirOf,
  PATHS_FILE,
  SOURCES_FILE,
  WRAPPERS_FILE,
} from '../../../runtime/catalog/layout';
import { COMMAND_LINE_HINTS } from '../../catalog/call-syntax/hints';
import { checkAllFresh, readCatalogAsBuilt, type SourcesFile } from '../../catalog/read-catalog';
import { readJson, readWorkspace } from '../../catalog/read-entry';
import { type Symptom, symptomOf } from './symptom';

const SEAL = new RegExp(
  `^{"generatedBy":"axf","formatVersion":${FORMAT_VERSION},"checksum":"(\\w+)","content":`,
);

export type CatalogState = 'fresh' | 'stale' | 'missing' | 'damaged';

export interface CatalogCheck {
  state: CatalogState;
  /** As the last build left them, even when it is stale. */
  capabilities: Capability[];
  findings: Symptom[];
}

export function checkCatalog(projectRoot: string): CatalogCheck {
  const findings: Symptom[] = [];
  const attempt = <Value>(read: () => Value, ids: string[] = []): Value | undefined => {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof CapabilityError)) throw error;
      findings.push(symptomOf(toProblem(error, COMMAND_LINE_HINTS), 'error', ids));
      return undefined;
    }
  };

  const outDir = attempt(() => outDirOf(readWorkspace(projectRoot)));
  if (outDir === undefined) return { state: 'stale', capabilities: [], findings };
  const folder = { path: join(projectRoot, outDir), name: outDir };
  const capabilities = attempt(() => readCatalogAsBuilt(projectRoot));
  if (capabilities) {
    const sources = attempt(() => {
      checkAllFresh(projectRoot);
      return (readJson(join(folder.path, SOURCES_FILE)) as SourcesFile).sources;
    });
    for (const { id } of capabilities) attempt(() => checkEntry(folder, id, sources), [id]);
    for (const file of [WRAPPERS_FILE, DECLARATIONS_FILE, LOADER_FILE, PATHS_FILE])
      attempt(() => checkTextFile(folder, file, capabilities));
  }

  let state: CatalogState = findings.length === 0 ? 'fresh' : 'stale';
  if (findings.some(({ code }) => code === 'missing_catalog'))
    state = existsSync(join(folder.path, CATALOG_FILE)) ? 'damaged' : 'missing';
  return { state, capabilities: capabilities ?? [], findings };
}

interface OutputFolder {
  path: string;
  /** From the project root. */
  name: string;
}

function readOutput(folder: OutputFolder, file: string): string {
  const text = readText(`${folder.path}/${file}`);
  if (text === undefined) throw unusableCatalog(`${folder.name}/${file} is missing`);
  return text;
}

/** The file that `axf run` reads. A merge can leave it whole, yet from another build. */
function checkEntry(folder: OutputFolder, id: string, fresh: Fingerprints | undefined): void {
  const name = `${folder.name}/${entryFile(id)}`;
  const text = readOutput(folder, entryFile(id));
  const sources = sourcesOfIntact(text) ?? openEntry(name, () => JSON.parse(text)).sources;
  if (fresh && Object.keys(sources).some((one) => sources[one] !== (fresh[one] ?? null))) {
    const message = `${name} is from another build than the rest`;
    throw new CapabilityError('stale_catalog', message, 'run `axf build`');
  }
}

/**
 * A shortcut for an entry that is still as the build wrote it: the checksum covers the text of its
 * content, so only the sources need parsing. Parsing every entry would double the time.
 */
function sourcesOfIntact(text: string): Fingerprints | undefined {
  const [head, checksum] = SEAL.exec(text) ?? [];
  if (!head || !text.endsWith('}\n') || checksum !== fingerprint(text.slice(head.length, -2)))
    return undefined;
  const sources = /^"sources":(.*?}),"validators":/.exec(
    text.slice(text.lastIndexOf('"sources":{')),
  );
  return sources?.[1] === undefined ? undefined : JSON.parse(sources[1]);
}

/** Only `axf build --check` can prove these right; this finds what a merge or a crash leaves. */
function checkTextFile(folder: OutputFolder, file: string, capabilities: Capability[]): void {
  const text = readOutput(folder, file);
  const isWhole =
    text.includes(GENERATED_NOTICE) &&
    text.endsWith('\n') &&
    !text.includes('\n<<<<<<< ') &&
    (file !== WRAPPERS_FILE || wrapsAll(text, capabilities));
  if (!isWhole) throw unusableCatalog(`${folder.name}/${file} is damaged`);
}

function wrapsAll(wrappers: string, capabilities: Capability[]): boolean {
  const strings = new Set(wrappers.split('"'));
  return (
    wrappers.includes('\nexport ') &&
    capabilities.filter(isReleased).every(({ id }) => strings.has(id))
  );
}
