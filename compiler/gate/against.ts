// All that `--against` needs, as one chunk that a plain build does not load.
import type { Locator } from '../report';
import type { Resolution } from '../resolve/catalog';
import type { Base } from './base/read-base';
import { compareCatalogs } from './compare/catalogs';
import { compareGates } from './compare/gates';
import { compareScripts } from './compare/scripts';
import type { Finding } from './finding';
import { type Gate, toolspacesOf } from './requirements';

export { readBase } from './base/read-base';

export function compareWithBase(
  projectRoot: string,
  base: Base,
  head: Resolution,
  gate: Gate,
  atGate: Locator,
): Finding[] {
  return [
    ...base.findings,
    ...compareCatalogs(base, head),
    ...(base.gate ? compareGates(base.gate, gate, toolspacesOf(head), atGate) : []),
    ...(base.commit ? compareScripts(projectRoot, base.commit, base.catalog, head) : []),
  ];
}
