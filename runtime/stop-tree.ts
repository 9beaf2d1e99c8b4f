import type { ChildProcess } from 'node:child_process';
import { windows } from './environment';
import { listProcesses, type ProcessRow } from './process-table';

/** How long a tree may clean up before it is killed. */
export const GRACE_MS = 2000;
const KILL_WAIT_MS = 1000;
const POLL_MS = 15;

export interface Tree {
  child: ChildProcess;
  /** The child leads its own process group. */
  detached: boolean;
}

/** `first` is null when the tree has had its signal already, from the terminal. */
export async function stopTree(tree: Tree, first: NodeJS.Signals | null): Promise<void> {
  for (const pause of steps(tree, first)) await new Promise((resume) => setTimeout(resume, pause));
}

export function stopTreeNow(tree: Tree): void {
  const never = new Int32Array(new SharedArrayBuffer(4));
  for (const pause of steps(tree, 'SIGTERM')) Atomics.wait(never, 0, 0, pause);
}

export function sendSignal(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has gone, or belongs to another user.
  }
}

/** Signals, waits, then kills. Yields each pause, so that a caller can await or block. */
function* steps({ child, detached }: Tree, first: NodeJS.Signals | null): Generator<number> {
  const root = child.pid;
  if (root === undefined) return;
  if (process.platform === 'win32') return windows().killTree(child);

  const group = detached ? root : undefined;
  const isRootAlive = child.exitCode === null && child.signalCode === null;
  let members = treeMembers(snapshot(0), new Set(isRootAlive ? [root] : []), group);
  for (const [signal, patience] of [
    [first, GRACE_MS],
    ['SIGKILL', KILL_WAIT_MS],
  ] as const) {
    if (signal !== null) {
      if (detached) sendSignal(-root, signal);
      for (const row of members) if (row.group !== group) sendSignal(row.pid, signal);
    }
    for (const deadline = Date.now() + patience; members.length > 0 && Date.now() < deadline; ) {
      yield POLL_MS;
      members = treeMembers(snapshot(POLL_MS), new Set(members.map(({ pid }) => pid)), group);
    }
    if (members.length === 0) return;
  }
}

/** The known processes, the group, and their descendants, which may have left the group. */
function treeMembers(
  table: ProcessRow[],
  known: Set<number>,
  group: number | undefined,
): ProcessRow[] {
  for (let size = -1; size !== known.size; ) {
    size = known.size;
    for (const row of table) if (row.group === group || known.has(row.parent)) known.add(row.pid);
  }
  return table.filter(({ pid }) => known.has(pid));
}

let latest: { at: number; table: ProcessRow[] } | undefined;

/** Trees that stop at the same time share one reading of the process table. */
function snapshot(maxAgeMs: number): ProcessRow[] {
  if (!latest || maxAgeMs === 0 || Date.now() - latest.at >= maxAgeMs) {
    latest = { table: listProcesses(), at: Date.now() };
  }
  return latest.table;
}
