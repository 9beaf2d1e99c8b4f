import { compareText } from '../../../runtime/base/text';
import { type Catalog, type Entry, FORMAT_VERSION } from '../../../runtime/catalog/capability';
import type { ReadValue } from '../../../runtime/catalog/declarations';
import { Collector } from '../../diagnostics/collector';
import { type Diagnostic, tidyDiagnostics } from '../../diagnostics/diagnostic';
import { locator, type SourceFile, wholeFile } from '../../diagnostics/place';
import type { CompileCache } from '../cache';
import { type FileContents, readDeclarations } from '../load/declarations';
import type { Sources } from '../load/load-sources';
import { checkReferences } from './cross-checks';
import { type Definition, define } from './definition';
import { entryOf } from './entry';
import { CallGraph } from './flows/call-graph';
import type { Composition } from './flows/compose';
import { uniqueIds } from './ids';
import { flattenMount, type Member, mountsByToolspace } from './mounts';
import { assignPaths, checkPreferred, type PathClaim } from './paths';
import { checkToolNames } from './tool-names';

const MAX_CAPABILITIES = 50_000;

export interface Resolution {
  /** Not to be trusted when `diagnostics` has an error. */
  catalog: Catalog;
  entries: Map<string, Entry>;
  /** Where each ID was written. */
  members: Map<string, Member>;
  /** The parsed value of each source file. */
  read: ReadValue;
  diagnostics: Diagnostic[];
}

interface ParsedFile extends FileContents {
  name: string;
  diagnostics: Diagnostic[];
  defined?: { definitions: Definition[]; diagnostics: Diagnostic[] };
}

/** Sources in; the catalog and every problem out. No I/O. */
export function resolveCatalog(sources: Sources, cache: CompileCache): Resolution {
  const report = new Collector();
  const files = sources.files.map((source) =>
    cache.remember(`file ${source.pack}`, `${source.name}\0${source.text}`, () =>
      parseFile(source, cache),
    ),
  );
  const { workspace, workspaceSource } = sources;
  const values = new Map(files.map(({ name, value }) => [name, value]));
  const read: ReadValue = (name) => values.get(name) ?? {};

  const entries = new Map<string, Entry>();
  let members: Member[] = [];
  if (isWithinLimit(files, report)) {
    const definitions = files.flatMap((file) => definitionsOf(file, cache));
    const declared = definitions.map((definition): Member => {
      const { manifest, at } = definition.declaration;
      return { id: manifest.id, place: at('id'), definition };
    });
    const isIncomplete =
      sources.diagnostics.length > 0 ||
      files.some(
        (file) =>
          file.isIncomplete || file.declarations.length !== file.defined?.definitions.length,
      );
    const mounts = mountsByToolspace(
      files.flatMap((file) => file.mount ?? []),
      report,
    );
    const context = {
      definitions: new Map(declared.map(({ id, definition }) => [id, definition])),
      isIncomplete,
      report,
    };
    const mounted = [...mounts.values()].flatMap((mount) => flattenMount(mount, context));
    members = uniqueIds([...declared, ...mounted], report).sort((a, b) => compareText(a.id, b.id));

    const atPrefer = locator(workspaceSource as SourceFile, 'prefer');
    const claims = assignPaths(members, workspace.prefer ?? [], atPrefer, report);
    const makeEntry = (member: Member, composition?: Composition): Entry =>
      entryOf(member, {
        claim: claims.get(member.id) as PathClaim,
        composition,
        mounts,
        workspace,
        read,
        cache,
        report,
      });
    const graph = new CallGraph(members, claims, makeEntry, isIncomplete, report);
    for (const member of members) entries.set(member.id, graph.entryOf(member));
    checkToolNames(members, entries, report);
    if (!isIncomplete) {
      checkPreferred(workspace.prefer ?? [], new Set(entries.keys()), atPrefer, report);
      checkReferences(members, entries, report);
    }
  }

  const perFile = files.flatMap((file) => [
    ...file.diagnostics,
    ...(file.defined?.diagnostics ?? []),
  ]);
  const capabilities = Object.fromEntries(
    [...entries].map(([id, { capability }]) => [id, capability]),
  );
  return {
    catalog: { formatVersion: FORMAT_VERSION, capabilities },
    entries,
    members: new Map(members.map((member) => [member.id, member])),
    read,
    diagnostics: tidyDiagnostics([...sources.diagnostics, ...perFile, ...report.diagnostics]),
  };
}

function parseFile(source: SourceFile, cache: CompileCache): ParsedFile {
  const report = new Collector();
  const contents = readDeclarations(source, cache, report);
  return {
    ...contents,
    name: source.name,
    diagnostics: report.diagnostics,
  };
}

function definitionsOf(file: ParsedFile, cache: CompileCache): Definition[] {
  if (!file.defined) {
    const report = new Collector();
    const definitions = file.declarations.flatMap(
      (declaration) => define(declaration, cache, report) ?? [],
    );
    file.defined = { definitions, diagnostics: report.diagnostics };
  }
  return file.defined.definitions;
}

/** Counted before any schema is compiled, so that the refusal is quick. */
function isWithinLimit(files: ParsedFile[], report: Collector): boolean {
  let count = 0;
  for (const { name, declarations, mount } of files) {
    count += declarations.length;
    for (const { capabilities } of Object.values(mount?.file.moduleMounts ?? {}))
      count += capabilities.length;
    if (count > MAX_CAPABILITIES) {
      report.add(
        'limit-exceeded',
        wholeFile(name),
        'with this file the project is over the limit of 50,000 capabilities',
      );
      return false;
    }
  }
  return true;
}
