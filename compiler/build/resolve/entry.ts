import type { Entry, Fingerprints } from '../../../runtime/catalog/capability';
import { WORKSPACE_FILE } from '../../../runtime/catalog/layout';
import { Collector } from '../../diagnostics/collector';
import type { CompileCache } from '../cache';
import type { DeclaredMount } from '../load/declarations';
import { assembleCapability } from './capability';
import type { Member } from './mounts';
import type { PathClaim } from './paths';
import { coveringMounts, resolvePolicies } from './policies';

interface Surroundings {
  claim: PathClaim;
  mounts: ReadonlyMap<string, DeclaredMount>;
  fingerprints: Fingerprints;
  cache: CompileCache;
  report: Collector;
}

/** All that a call to one member needs. It is reused until its sources or its path change. */
export function entryOf(
  member: Member,
  { claim, mounts, fingerprints, cache, report }: Surroundings,
): Entry {
  const { declaration, signature, output } = member.definition;
  const covering = coveringMounts(member, mounts);
  const names = [
    WORKSPACE_FILE,
    declaration.source.name,
    ...covering.map(({ source }) => source.name),
  ];
  const sources = Object.fromEntries(names.map((name) => [name, fingerprints[name] ?? null]));

  const assemble = (): { entry: Entry; found: Collector } => {
    const found = new Collector();
    const capability = assembleCapability(
      member,
      claim,
      resolvePolicies(member, covering, found),
      found,
    );
    const takesArguments = signature?.parameters.length || declaration.manifest.argsSchema;
    const validators = {
      args: takesArguments ? signature?.validator : undefined,
      output: output?.validator,
    };
    return { entry: { capability, sources, validators }, found };
  };
  const { entry, found } = cache.about(
    member.definition,
    member.id,
    assemble,
    JSON.stringify([claim, sources]),
  );
  report.diagnostics.push(...found.diagnostics);
  return entry;
}
