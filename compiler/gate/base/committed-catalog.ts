import { isDeepStrictEqual } from 'node:util';
import { parse } from 'jsonc-parser';
import { fingerprint, plainText } from '../../../runtime/base/fingerprint';
import type { Capability, Catalog, Fingerprints } from '../../../runtime/catalog/capability';
import type { ReadValue } from '../../../runtime/catalog/declarations';
import {
  fingerprintsFor,
  idsIn,
  kindOf,
  toolspacesOver,
} from '../../../runtime/catalog/declarations';
import { CATALOG_FILE, outDirOf, WORKSPACE_FILE } from '../../../runtime/catalog/layout';
import type { Sources } from '../../build/load/load-sources';
import type { Resolution } from '../../build/resolve/catalog';
import { parseCatalog } from '../../catalog/catalog-file';
import type { Commit } from './commit';

type IsInCommit = (name: string) => boolean;

/** The commit's own catalog.json, which shows what outside sources said then, unless it is stale. */
export function committedCatalog(
  commit: Commit,
  sources: Sources,
  resolution: Resolution,
  outside: string[],
): Catalog | undefined {
  const generated = (name: string): string =>
    `${commit.read(`${outDirOf(sources.workspace)}/${name}`) ?? ''}`;
  const catalog = parseCatalog(generated(CATALOG_FILE));
  if (typeof catalog === 'string') return undefined;
  const isInCommit = (name: string): boolean =>
    !outside.some((folder) => name.startsWith(`${folder}/`));
  const isFresh =
    catalog.formatVersion === 1
      ? wasBuiltFromFiles(generated('axf/sources.json'), sources, isInCommit)
      : wasBuiltFromDeclarations(catalog, sources, resolution.read, isInCommit);
  return isFresh ? catalog : undefined;
}

function wasBuiltFromDeclarations(
  { capabilities }: Catalog,
  { files, workspace }: Sources,
  read: ReadValue,
  isInCommit: IsInCommit,
): boolean {
  const names = files.map(({ name }) => name).filter(isInCommit);
  const mountFiles = names.filter((name) => kindOf(name) === 'mount');
  const inCommit = (all: Fingerprints): Map<string, string> =>
    new Map(Object.entries(all).filter(([name]) => isInCommit(name)));
  const isSame = (capability: Capability): boolean => {
    const toolspaces = toolspacesOver(capability.id, capability.origin.source);
    const covering = mountFiles.filter((name) =>
      toolspaces.includes(read(name).toolspace as string),
    );
    const now = fingerprintsFor(capability, covering, workspace, read);
    return isDeepStrictEqual(inCommit(now), inCommit(capability.origin.fingerprints));
  };
  return (
    names.every((name) => idsIn(name, read(name)).every((id) => Object.hasOwn(capabilities, id))) &&
    Object.values(capabilities).every(isSame)
  );
}

/** Format 1 kept a fingerprint of each whole file, and of the settings without `gate`. */
function wasBuiltFromFiles(
  sourcesJson: string,
  { files, workspace, workspaceSource }: Sources,
  isInCommit: IsInCommit,
): boolean {
  const recorded: Record<string, unknown> = parse(plainText(sourcesJson))?.sources ?? {};
  const settings =
    workspaceSource && fingerprint(JSON.stringify({ ...workspace, gate: undefined }));
  const now = [
    [WORKSPACE_FILE, settings ?? null] as const,
    ...files.map(({ name, text }) => [name, fingerprint(text)] as const),
  ];
  const inCommit = (all: (readonly [string, unknown])[]): Map<string, unknown> =>
    new Map(all.filter(([name]) => isInCommit(name)));
  return isDeepStrictEqual(inCommit(now), inCommit(Object.entries(recorded)));
}
