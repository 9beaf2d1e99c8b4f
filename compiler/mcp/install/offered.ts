// What an entry's server would offer, and whether its client can take that.
import { CapabilityError, usageError } from '../../../runtime/base/errors';
import { lowestCeiling } from '../../../runtime/call/permissions';
import { BuiltProject } from '../../../runtime/catalog/built-project';
import type { Capability } from '../../../runtime/catalog/capability';
import { toolName } from '../../build/resolve/tool-names';
import { splitOption } from '../../catalog/call-syntax/options';
import { readCatalogAsBuilt } from '../../catalog/read-catalog';
import { isInFence } from '../fence';
import { modeFor } from '../mode';
import type { Client } from './clients';

export interface Offered {
  /** Those in the fence, and all that they call. */
  reachable: Capability[];
  /** The tools of capabilities; none for the router. */
  toolNames: string[];
}

/** The longest name among the server's own tools, and how many of them a direct server has. */
const LONGEST_OWN_TOOL = 'run_read_only';
const JOB_TOOLS = 2;

/** `words` start the server. Before the first build it offers nothing. */
export function offeredBy(projectRoot: string, words: string[]): Offered {
  const valuesOf = (option: string): string[] =>
    words.flatMap((word, index) => {
      const { flag, inline } = splitOption(word);
      return flag === option ? (inline ?? words[index + 1] ?? []) : [];
    });
  const fence = {
    toolspaces: valuesOf('--toolspace'),
    ceiling: lowestCeiling(valuesOf('--max-side-effects')),
  };
  let all: Capability[] = [];
  try {
    all = readCatalogAsBuilt(new BuiltProject(projectRoot));
  } catch (error) {
    if (!(error instanceof CapabilityError)) throw error;
  }
  const inside = all.filter((one) => isInFence(one, fence));
  const byId = new Map(all.map((one) => [one.id, one]));
  const reachable = new Set(inside);
  for (const { flow } of reachable)
    for (const callee of Object.keys(flow?.callees ?? {}).flatMap((id) => byId.get(id) ?? []))
      reachable.add(callee);
  const isDirect = (valuesOf('--tools').at(-1) ?? modeFor(inside.length)) === 'direct';
  return { reachable: [...reachable], toolNames: isDirect ? inside.map(toolName) : [] };
}

/** A client drops or renames such tools without a word, so the entry is refused. */
export function checkClientTakes(
  clientName: string,
  client: Client,
  name: string,
  { toolNames }: Offered,
): void {
  const { longestName = Number.POSITIVE_INFINITY, mostTools = Number.POSITIVE_INFINITY } = client;
  if (client.forbidsUnderscore && name.includes('_'))
    throw usageError(
      `${clientName} allows no \`_\` in a server's name`,
      `write --name ${name.replaceAll('_', '-')}`,
    );
  const longest = toolNames.reduce((a, b) => (b.length > a.length ? b : a), LONGEST_OWN_TOOL);
  if (name.length + longest.length > longestName)
    throw usageError(
      `${clientName} takes ${longestName} characters for the names of a server and a tool together, and \`${name}\` with \`${longest}\` has ${name.length + longest.length}`,
      `give a --name of at most ${longestName - longest.length} characters${longest === LONGEST_OWN_TOOL ? '' : ', or use --tools router'}`,
    );
  if (toolNames.length + JOB_TOOLS > mostTools)
    throw usageError(
      `${clientName} takes ${mostTools} tools, and this server would have ${toolNames.length + JOB_TOOLS}`,
      'use --tools router, or narrow it with --toolspace',
    );
}
