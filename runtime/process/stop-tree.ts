import type { ChildProcess } from 'node:child_process';
import { listProcesses, type ProcessRow } from './process-table';
import { killTree } from './windows';

/** How long a tree may clean up before it gets the next, harder signal. */
const GRACE_MS = 2000;
const KILL_WAIT_MS = 1000;
const POLL_MS = 15;
/** Another user's processes cannot be paused, and may go on forking. */
const MOST_PAUSE_ROUNDS = 5;

export interface Tree {
  child: ChildProcess;
  /** The child leads its own process group. */
  detached: boolean;
}

/** `first` is null when the tree has had its signal already. */
export async function stopTree(tree: Tree, first: NodeJS.Signals | null): Promise<void> {
  const stopping = steps(tree, first);
  while (!stopping.next().done) await new Promise((resume) => setTimeout(resume, POLL_MS));
}

/** Blocks, for a process that is exiting. The trees share one grace period. */
export function stopTreesNow(trees: Tree[]): void {
  const neverSet = new Int32Array(new SharedArrayBuffer(4));
  let stopping = trees.map((tree) => steps(tree, 'SIGTERM'));
  while (stopping.length > 0) {
    latest = undefined;
    stopping = stopping.filter((one) => !one.next().done);
    Atomics.wait(neverSet, 0, 0, POLL_MS);
  }
}

export function sendSignal(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has gone, or belongs to another user.
  }
}

/** Signals, waits, then kills. Yields for each pause, so that a caller can await or block. */
function* steps({ child, detached }: Tree, first: NodeJS.Signals | null): Generator<void> {
  const root = child.pid;
  if (root === undefined) return;
  if (process.platform === 'win32') return killTree(child);

  const group = detached ? root : undefined;
  const isRootAlive = (): boolean => child.exitCode === null && child.signalCode === null;
  const survivors = (table: ProcessRow[], known: { pid: number }[]): ProcessRow[] =>
    // Where the table cannot be read, the child and its group are still stopped.
    table.length === 0 && isRootAlive()
      ? [{ pid: root, parent: process.pid, group: group ?? 0 }]
      : treeMembers(table, new Set(known.map(({ pid }) => pid)), group);

  let members = survivors(tableOfThisTurn(root), isRootAlive() ? [{ pid: root }] : []);
  for (const signal of new Set([first, 'SIGTERM', 'SIGKILL'] as const)) {
    if (signal !== null && detached) {
      sendSignal(-root, signal);
      for (const row of members) if (row.group !== group) sendSignal(row.pid, signal);
    } else if (signal !== null) {
      members = yield* pauseAll(members, survivors);
      for (const { pid } of members) sendSignal(pid, signal);
      for (const { pid } of members) sendSignal(pid, 'SIGCONT');
    }
    const deadline = performance.now() + (signal === 'SIGKILL' ? KILL_WAIT_MS : GRACE_MS);
    while (members.length > 0 && performance.now() < deadline) {
      yield;
      members = survivors(recentTable(), members);
    }
    if (members.length === 0) return;
  }
}

/** A tree with no group is signalled one by one, so it is paused first, or a new fork would escape. */
function* pauseAll(
  listed: ProcessRow[],
  survivors: (table: ProcessRow[], known: ProcessRow[]) => ProcessRow[],
): Generator<void, ProcessRow[]> {
  const paused = new Set<number>();
  let members = listed;
  for (let round = 0; round < MOST_PAUSE_ROUNDS; round++) {
    const running = members.filter(({ pid }) => !paused.has(pid));
    if (running.length === 0) break;
    for (const { pid } of running) {
      sendSignal(pid, 'SIGSTOP');
      paused.add(pid);
    }
    const pausedAt = performance.now();
    yield;
    members = survivors(tableSince(pausedAt), members);
  }
  return members;
}

/** The known processes, the group, and their descendants, which may have left the group. */
function treeMembers(
  table: ProcessRow[],
  known: Set<number>,
  group: number | undefined,
): ProcessRow[] {
  for (let size = -1; size !== known.size;) {
    size = known.size;
    for (const row of table) if (row.group === group || known.has(row.parent)) known.add(row.pid);
  }
  return table.filter(({ pid }) => known.has(pid));
}

// The last reading of the process table. Trees that stop together share it, so that each need not read it all.
let latest: { from: number; table: ProcessRow[]; to: number; isOfThisTurn: boolean } | undefined;

function readTable(): ProcessRow[] {
  const reading = {
    from: performance.now(),
    table: listProcesses(),
    to: performance.now(),
    isOfThisTurn: true,
  };
  queueMicrotask(() => {
    reading.isOfThisTurn = false;
  });
  latest = reading;
  return reading.table;
}

function tableOfThisTurn(root: number): ProcessRow[] {
  const isUsable = latest?.isOfThisTurn && latest.table.some(({ pid }) => pid === root);
  return latest && isUsable ? latest.table : readTable();
}

function tableSince(time: number): ProcessRow[] {
  return latest && latest.from >= time ? latest.table : readTable();
}

function recentTable(): ProcessRow[] {
  return latest && performance.now() - latest.to < POLL_MS ? latest.table : readTable();
}
