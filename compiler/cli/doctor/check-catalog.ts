import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '../../../runtime/base/disk';
import { CapabilityError, toProblem } from '../../../runtime/base/errors';
import type { BuiltProject } from '../../../runtime/catalog/built-project';
import { type Capability, isOffered } from '../../../runtime/catalog/capability';
import { openEntry, sealedText, unusableCatalog } from '../../../runtime/catalog/entry';
import {
  CATALOG_FILE,
  DECLARATIONS_FILE,
  entryFile,
  GENERATED_NOTICE,
  LOADER_FILE,
  PATHS_FILE,
  WRAPPERS_FILE,
} from '../../../runtime/catalog/layout';
import { COMMAND_LINE_HINTS } from '../../catalog/call-syntax/hints';
import { checkAllFresh, readCatalogAsBuilt } from '../../catalog/read-catalog';
import { type Symptom, symptomOf } from './symptom';

export type CatalogState = 'fresh' | 'stale' | 'missing' | 'damaged';

export interface CatalogCheck {
  state: CatalogState;
  /** As the last build left them, even when it is stale. */
  capabilities: Capability[];
  findings: Symptom[];
}

const CONTENT_KEY = '"content":';

export function checkCatalog(project: BuiltProject): CatalogCheck {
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

  const outDir = attempt(() => project.outDir);
  if (outDir === undefined) return { state: 'stale', capabilities: [], findings };
  const folder = { path: join(project.root, outDir), name: outDir };
  const capabilities = attempt(() => readCatalogAsBuilt(project));
  if (capabilities) {
    attempt(() => checkAllFresh(project, capabilities));
    for (const capability of capabilities)
      attempt(() => checkEntry(folder, capability), [capability.id]);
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
function checkEntry(folder: OutputFolder, capability: Capability): void {
  const name = `${folder.name}/${entryFile(capability.id)}`;
  const text = readOutput(folder, entryFile(capability.id));
  if (isAsWritten(text, capability)) return;
  const { origin, path } = openEntry(name, () => JSON.parse(text)).capability;
  if (path !== capability.path || JSON.stringify(origin) !== JSON.stringify(capability.origin))
    throw new CapabilityError(
      'stale_catalog',
      `${name} is from another build than the rest`,
      'run `axf build`',
    );
}

/** Whether an entry is as this build wrote it. It looks at the text, since parsing each would double the time. */
function isAsWritten(text: string, { id, scope, toolspace, path, origin }: Capability): boolean {
  const content = text.slice(text.indexOf(CONTENT_KEY) + CONTENT_KEY.length, -'}\n'.length);
  const names = JSON.stringify({ capability: { id, scope, toolspace, path } }).slice(0, -2);
  return (
    content.startsWith(`${names},`) &&
    text.includes(`"origin":${JSON.stringify(origin)}},"validators":`) &&
    text === sealedText(content)
  );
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
    capabilities.filter(isOffered).every(({ id }) => strings.has(id))
  );
}
