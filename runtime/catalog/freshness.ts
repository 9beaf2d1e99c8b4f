// Whether a project's sources still describe a capability as it was built.
import type { JsonObject } from '../base/api';
import { fingerprintOfMatches } from '../base/fingerprint';
import type { Capability } from './capability';
import { fingerprintsFor, includeFingerprint, kindOf, toolspacesOver } from './declarations';
import { calleeFacts } from './flow';
import { packFolder, WORKSPACE_FILE } from './layout';
import { type SourceFiles, staleSource } from './sources/source-files';

/** The parsed files that a capability last agreed with. A file is parsed anew when it changes. */
const agreedWith = new WeakMap<Capability, object[]>();

/** Refuses with `stale_catalog` unless a build would now give this capability as it is. */
export function checkFresh(capability: Capability, sources: SourceFiles): void {
  const { manifest, fingerprints } = capability.origin;
  const read = (name: string): JsonObject => {
    const value = sources.value(name);
    if (!value) throw staleSource(name, 'was removed');
    return value;
  };
  const mountFiles = Object.keys(fingerprints).filter(
    (name) => name !== manifest && name !== WORKSPACE_FILE,
  );
  const settings = sources.settings();
  const values = [settings, read(manifest), ...mountFiles.map(read)];
  if (!agreedWith.get(capability)?.every((value, index) => value === values[index])) {
    const now = fingerprintsFor(capability, mountFiles, settings, read);
    for (const name of [manifest, ...mountFiles, WORKSPACE_FILE])
      if (now[name] !== fingerprints[name]) throw staleSource(name, 'has changed');
    agreedWith.set(capability, values);
  }
  checkStillIncluded(capability, mountFiles, sources);
  checkForNewMount(capability, mountFiles, sources);
  for (const { file, pattern, fingerprint } of capability.origin.task?.headers ?? [])
    if (fingerprintOfMatches(sources.text(file), pattern) !== fingerprint)
      throw staleSource(file, 'has changed');
}

function checkStillIncluded(
  { origin }: Capability,
  mountFiles: string[],
  sources: SourceFiles,
): void {
  const settings = sources.settings();
  const packs = (settings.packs ?? []).map(packFolder);
  const isPackSame =
    origin.pack === packs.findLast((pack) => origin.manifest.startsWith(`${pack}/manifests/`));
  if (isPackSame && origin.includeFingerprint === includeFingerprint(settings)) return;
  const found = sources.names();
  const isFound = (name: string, pack?: string): boolean =>
    found.some((one) => one.name === name && one.pack === pack);
  if (!isFound(origin.manifest, origin.pack) || !mountFiles.every((name) => isFound(name)))
    throw staleSource(WORKSPACE_FILE, 'has changed');
}

/** A toolspace has at most one mount file, so the search is only for one that had none. */
function checkForNewMount(
  { id, origin }: Capability,
  mountFiles: string[],
  sources: SourceFiles,
): void {
  const unmounted = toolspacesOver(id, origin.source).filter(
    (toolspace) => !mountFiles.some((name) => sources.value(name)?.toolspace === toolspace),
  );
  if (unmounted.length === 0) return;
  for (const { name } of sources.names()) {
    const { toolspace, policies = [] } = (kindOf(name) === 'mount' && sources.value(name)) || {};
    if (unmounted.includes(toolspace as string) && JSON.stringify(policies) !== '[]')
      throw staleSource(name, 'has added policies');
  }
}

/** A merge can leave a flow and a step that are each fresh, yet were not built together. */
export function checkCallee({ flow }: Capability, callee: Capability): void {
  if (JSON.stringify(flow?.callees[callee.id]) !== JSON.stringify(calleeFacts(callee)))
    throw staleSource(callee.origin.mount ?? callee.origin.manifest, 'has changed');
}
