export type Mode = 'direct' | 'router';

const MOST_DIRECT_TOOLS = 40;

/** The mode for `count` capabilities. Without a catalog it is the router, whose answers say what to do. */
export function modeFor(count: number | undefined): Mode {
  return count !== undefined && count <= MOST_DIRECT_TOOLS ? 'direct' : 'router';
}
