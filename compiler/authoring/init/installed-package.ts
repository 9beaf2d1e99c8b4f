import { dirname, join, relative } from 'node:path';
import { probe } from '../../../runtime/base/disk';
import type { SourceKind } from '../../schemas';

const PACKAGE_NAME = 'axf-compiler';

/** The copy that the project's own code would import, by the name that survives an upgrade. */
export function installedPackage(folder: string, name = PACKAGE_NAME): string | undefined {
  const path = join(folder, 'node_modules', name);
  if (probe(path) === 'directory') return path;
  return dirname(folder) === folder ? undefined : installedPackage(dirname(folder), name);
}

/** A `$schema` for the file `name`. A global install is at another place on each machine, so gives none. */
export function schemaLink(
  projectRoot: string,
  name: string,
  kind: SourceKind,
): string | undefined {
  const installed = installedPackage(projectRoot);
  if (installed === undefined) return undefined;
  const schema = join(installed, 'dist/schemas', `${kind}.schema.json`);
  const link = relative(dirname(join(projectRoot, name)), schema).replaceAll('\\', '/');
  return link.startsWith('../') ? link : `./${link}`;
}
