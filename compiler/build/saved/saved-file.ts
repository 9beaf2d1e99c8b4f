// What one build leaves in .axf for the next.
import { readText } from '../../../runtime/base/disk';
import { HASH_LENGTH, hashText } from '../../../runtime/base/hash';
import { statePath, writeState } from '../../../runtime/catalog/state';

/** A hash of axf's own code, from scripts/bundle.ts. */
const BUILD = 'AXF_BUILD_HASH';

/** Undefined when the file is damaged, or another build of axf wrote it. */
export function readSaved<Value>(projectRoot: string, name: string): Value | undefined {
  const text = readText(statePath(projectRoot, `build/${name}`)) ?? '';
  const json = text.slice(HASH_LENGTH);
  return text.startsWith(sealOf(json)) ? JSON.parse(json) : undefined;
}

export function writeSaved(projectRoot: string, name: string, value: unknown): void {
  const json = JSON.stringify(value);
  writeState(projectRoot, statePath(projectRoot, `build/${name}`), sealOf(json) + json);
}

function sealOf(json: string): string {
  return hashText(BUILD + hashText(json));
}
