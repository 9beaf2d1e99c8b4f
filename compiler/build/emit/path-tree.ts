import { camelCase } from '../../../runtime/base/text';
import type { Capability } from '../../../runtime/catalog/capability';
import { shortPathOf } from '../../../runtime/catalog/capability';
import type { PathTree } from '../../../runtime/wrappers/build';
import { isCalledImplicitly } from '../../catalog/short-paths';

/** The object path of each wrapper. A path that nobody got is kept, to say who contends for it. */
export function pathTree(all: readonly Capability[]): PathTree {
  const capabilities = all.filter(({ id }) => !isCalledImplicitly(id));
  const tree: PathTree = Object.create(null);
  for (const { id, path } of capabilities) if (path !== null) insert(tree, path, id);
  const contested = capabilities
    .filter(({ rivals }) => rivals)
    .sort((a, b) => shortPathOf(b.id).length - shortPathOf(a.id).length);
  for (const { id, rivals = [] } of contested)
    insert(tree, shortPathOf(id), [id, ...rivals].sort());
  return tree;
}

function insert(tree: PathTree, path: string, leaf: string | string[]): void {
  const names = camelCase(path).split('.');
  const last = names.pop() as string;
  let branch = tree;
  for (const name of names) {
    branch[name] ??= Object.create(null);
    const next = branch[name];
    if (!isBranch(next)) return;
    branch = next;
  }
  branch[last] ??= leaf;
}

export function isBranch(node: PathTree[string] | undefined): node is PathTree {
  return typeof node === 'object' && !Array.isArray(node);
}

export function propertyName(name: string): string {
  return /^[a-z]\w*$/.test(name) ? name : JSON.stringify(name);
}
