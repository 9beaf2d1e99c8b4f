// A stamp says that a call succeeded, and on what. Each capability has a folder of them in .axf.
import { readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fingerprint } from '../../base/fingerprint';
import { makeStateFolder, readState, statePath } from '../../catalog/state';
import { isRunning } from '../../process/is-running';
import type { Facts } from './facts';
import type { Recording } from './tape';

export interface Stamp {
  facts: Facts;
  /** By each command's place among the calls below it. */
  recordings: Record<number, Recording>;
  /** By the name of each stamp that its steps used, the state in which they left it. */
  steps: Record<string, string>;
  /** The folders of its inputs in which a file may have come and gone while it ran. */
  stirred: string[];
  /** Why this run cannot vouch for the next, although it succeeded. */
  doubt?: string;
}

/** A digest of what a call succeeded on; empty if it did not. */
export function stateOf(facts: Facts | undefined): string {
  return facts ? fingerprint(JSON.stringify(facts)) : '';
}

export function readStamp(root: string, name: string): Stamp | undefined {
  const stamp = readState<Stamp>(statePath(root, name));
  return stamp?.facts && stamp.recordings && stamp.steps && stamp.stirred ? stamp : undefined;
}

const MARKER = /^(running|spoiled)-(\d+)-\w+$/;

export class StampFile {
  readonly name: string;
  readonly #folder: string;

  constructor(
    private readonly root: string,
    id: string,
    private readonly slot: string,
  ) {
    const folder = `runs-1/${fingerprint(id)}`;
    this.#folder = statePath(root, folder);
    this.name = `${folder}/${slot}`;
  }

  /**
   * Removes the stamp before a run, so that a failed or killed one leaves none. Returns what ends the
   * run, with its stamp if it has one. Of two runs that write at once, neither can tell whose outputs
   * it sees, so each leaves a marker. The later one spoils both, and only a sound marker becomes a stamp.
   */
  claim(mayWrite: boolean): (stamp: Stamp | undefined) => void {
    const inFolder = (name: string): string => join(this.#folder, name);
    const own = `running-${process.pid}-${Math.random().toString(36).slice(2)}`;
    const spoiled = (name: string): string => inFolder(name.replace('running', 'spoiled'));
    const isClaimed = succeeds(() => {
      rmSync(inFolder(this.slot), { force: true });
      makeStateFolder(this.root, this.#folder);
      writeFileSync(inFolder(own), '');
      for (const name of readdirSync(this.#folder)) {
        const pid = name === own ? undefined : MARKER.exec(name)?.[2];
        if (pid === undefined) continue;
        if (!isRunning(Number(pid))) rmSync(inFolder(name), { force: true });
        else if (mayWrite)
          for (const one of [name, own]) succeeds(() => renameSync(inFolder(one), spoiled(one)));
      }
    });
    return (stamp) => {
      const isSaved =
        isClaimed &&
        stamp !== undefined &&
        succeeds(() => {
          writeFileSync(inFolder(own), JSON.stringify(stamp), { flag: 'r+' });
          renameSync(inFolder(own), inFolder(this.slot));
        });
      if (!isSaved)
        for (const path of [inFolder(own), spoiled(own), inFolder(this.slot)])
          succeeds(() => rmSync(path, { force: true }));
    };
  }
}

function succeeds(work: () => void): boolean {
  try {
    work();
    return true;
  } catch {
    return false;
  }
}
