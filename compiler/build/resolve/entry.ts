import type { Entry } from '../../../runtime/catalog/capability';
import type { ReadValue } from '../../../runtime/catalog/declarations';
import { fingerprintsFor, includeFingerprint } from '../../../runtime/catalog/declarations';
import type { WorkspaceSettings } from '../../../runtime/catalog/layout';
import { Collector } from '../../diagnostics/collector';
import type { CompileCache } from '../cache';
import type { DeclaredMount } from '../load/declarations';
import { assembleCapability } from './capability';
import type { Composition } from './flows/compose';
import type { Member } from './mounts';
import type { PathClaim } from './paths';
import { coveringMounts, resolvePolicies } from './policies';
import { checkSandboxFields } from './sandbox';

interface Surroundings {
  claim: PathClaim;
  composition: Composition | undefined;
  mounts: ReadonlyMap<string, DeclaredMount>;
  workspace: WorkspaceSettings;
  read: ReadValue;
  cache: CompileCache;
  report: Collector;
}

/** All that a call to one member needs. It is reused until its sources or its path change. */
export function entryOf(
  member: Member,
  { claim, composition, mounts, workspace, read, cache, report }: Surroundings,
): Entry {
  const { declaration, signature, output } = member.definition;
  const covering = coveringMounts(member, mounts);
  const { id, mount } = member;
  const files = {
    manifest: declaration.source.name,
    mount: mount?.file,
    source: mount && declaration.manifest.id,
  };
  const mountFiles = covering.map(({ source }) => source.name);
  const builtFrom = {
    fingerprints: fingerprintsFor({ id, origin: files }, mountFiles, workspace, read),
    includeFingerprint: includeFingerprint(workspace),
  };

  const assemble = (): { entry: Entry; found: Collector } => {
    const found = new Collector();
    const capability = assembleCapability(
      member,
      { claim, composition, workspace },
      { ...files, policies: resolvePolicies(member, covering, composition, found), ...builtFrom },
      found,
    );
    const takesArguments = signature?.parameters.length || declaration.manifest.argsSchema;
    const validators = {
      args: takesArguments ? signature?.validator : undefined,
      output: output?.validator,
    };
    return { entry: { capability, validators }, found };
  };
  const { entry, found } = cache.about(
    member.definition,
    member.id,
    assemble,
    // A diagnostic's place may move without a change to what the mount file says.
    JSON.stringify([
      claim,
      builtFrom,
      composition,
      [...(composition?.variants.values() ?? [])],
      covering.map(({ source }) => cache.identityOf(source)),
    ]),
  );
  report.diagnostics.push(...found.diagnostics);
  checkSandboxFields(member, entry.capability, workspace, report);
  return entry;
}
