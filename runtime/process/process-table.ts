import { readdirSync } from 'node:fs';
import { readText } from '../base/disk';

export interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
}

/**
 * The live processes of a POSIX host; none when they cannot be listed. Zombies are left out: a
 * container may never reap them.
 */
export function listProcesses(platform: NodeJS.Platform = process.platform): ProcessRow[] {
  const rows = platform === 'linux' ? rowsFromProc() : rowsFromPs();
  return rows
    .filter(([, state]) => state !== undefined && !/^[ZX]/.test(state))
    .map(([pid, , parent, group]) => ({
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
    }));
}

// Slim Linux images have no `ps`.
function rowsFromProc(): string[][] {
  try {
    return readdirSync('/proc').flatMap((pid) => {
      const stat = /^\d+$/.test(pid) ? readText(`/proc/${pid}/stat`) : undefined;
      return stat ? [[pid, ...stat.slice(stat.lastIndexOf(')') + 2).split(' ', 3)]] : [];
    });
  } catch {
    return [];
  }
}

function rowsFromPs(): string[][] {
  const columns = ['pid=', 'stat=', 'ppid=', 'pgid='].flatMap((column) => ['-o', column]);
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const { stdout } = spawnSync('/bin/ps', ['-A', ...columns], { encoding: 'utf8' });
  return (stdout ?? '').split('\n').map((line) => line.trim().split(/\s+/));
}
