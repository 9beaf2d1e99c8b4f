import { fingerprint } from '../../../runtime/base/fingerprint';
import type { Capability, Entry } from '../../../runtime/catalog/capability';
import type { Collector } from '../../diagnostics/collector';
import type { Named } from './ids';

/** Model APIs take 64 characters, and clients put the server's name in front. */
const MAX_TOOL_NAME = 54;

/** The MCP tool name: the short path joined with `_`. A long one ends in a hash of the ID. */
export function toolName({ id, path }: Pick<Capability, 'id' | 'path'>): string {
  const name = (path ?? id).replaceAll('.', '_');
  if (name.length <= MAX_TOOL_NAME) return name;
  return `${name.slice(0, MAX_TOOL_NAME - 9)}_${fingerprint(id).slice(0, 8)}`;
}

export function checkToolNames(
  members: Named[],
  entries: ReadonlyMap<string, Entry>,
  report: Collector,
): void {
  const owners = new Map<string, Named>();
  for (const member of members) {
    const name = toolName((entries.get(member.id) as Entry).capability);
    const owner = owners.get(name);
    owners.set(name, member);
    if (!owner) continue;
    report.add(
      'tool-name-clash',
      member.place,
      `\`${member.id}\` and \`${owner.id}\` would both be the tool \`${name}\``,
      {
        related: { place: owner.place, message: 'the other one' },
      },
    );
  }
}
