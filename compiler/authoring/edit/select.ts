import picomatch from 'picomatch';
import { CapabilityError, usageError } from '../../../runtime/base/errors';
import { own } from '../../../runtime/base/json-value';
import { type Capability, type Catalog, shortPathOf } from '../../../runtime/catalog/capability';
import { findByPath, startsWithScope } from '../../catalog/call-syntax/find-by-path';
import { unknownCapability } from '../../catalog/call-syntax/unknown-path';

export interface Selection {
  capabilities: Capability[];
  isGlob: boolean;
}

/** What a path or a glob names. `*` also crosses dots, so `repo.*` is the whole module. */
export function select(words: string[], catalog: Catalog): Selection {
  const all = Object.values(catalog.capabilities);
  const pattern = words.join('.').replaceAll(' ', '.');
  if (/[*?[{]/.test(pattern)) {
    const matches = picomatch(pattern, { nonegate: true });
    const isFullId = startsWithScope(pattern);
    const capabilities = all.filter(({ id }) => matches(isFullId ? id : shortPathOf(id)));
    if (capabilities.length > 0) return { capabilities, isGlob: true };
    throw new CapabilityError(
      'unknown_capability',
      `no capability matches \`${pattern}\``,
      'see `axf list --all`',
    );
  }
  const found = findByPath(words, (id) => {
    const capability = own(catalog.capabilities, id);
    return capability && { capability };
  });
  if (!found) throw unknownCapability(words, all);
  if (found.rest.length > 0) {
    throw usageError(
      `\`${found.rest[0]}\` follows a whole path`,
      "name several capabilities with one quoted glob, such as 'repo.{log,status}'",
    );
  }
  return { capabilities: [found.entry.capability], isGlob: false };
}
