import { type SpawnSyncReturns, spawnSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { currentHost } from '../../../runtime/base/disk';
import { usageError } from '../../../runtime/base/errors';
import { findOnPath } from '../../../runtime/plan/lookup';
import { packageRoot } from '../../catalog/find-project';

export interface GitEntry {
  kind: 'file' | 'link' | 'submodule';
  oid: string;
}

const KINDS: Record<string, GitEntry['kind']> = { '120000': 'link', '160000': 'submodule' };
const OR_CATALOG = 'or give --against the path of a catalog.json';

/** Reads a repository with commands that change nothing, and run no hook or filter. */
export class Git {
  /** The real path of the work tree. */
  readonly top: string;
  readonly #program: string;
  readonly #folder: string;
  readonly #env = { ...process.env };

  constructor(projectRoot: string) {
    // Hooks get GIT_DIR alone, with which git would take a subfolder for the top of the work tree.
    if (!this.#env.GIT_WORK_TREE) delete this.#env.GIT_DIR;
    const host = currentHost({ projectRoot, executionRoot: null }, packageRoot);
    const program = findOnPath('git', host, process.env)?.file;
    if (!program)
      throw usageError('--against needs git, which is not on PATH', `install it, ${OR_CATALOG}`);
    this.#program = program;
    this.#folder = projectRoot;
    const top = this.#output(
      ['rev-parse', '--show-toplevel'],
      '',
      `build in a clone, ${OR_CATALOG}`,
    );
    this.top = realpathSync.native(top.toString().replace(/\r?\n$/, ''));
  }

  /** `main...` is the commit at which HEAD left `main`, as in `git diff`. */
  commitOf(ref: string): string {
    const [, from = ref, to] = /^(.+)\.\.\.(.*)$/.exec(ref) ?? [];
    const commit = this.#line(
      'rev-parse',
      '--verify',
      '--quiet',
      '--end-of-options',
      `${from}^{commit}`,
    );
    // `^main` verifies too, and prints a negated ID.
    if (!commit || !/^[\da-f]+$/.test(commit))
      throw usageError(`git has no commit \`${from}\` to compare with`, this.#howToFetch(from));
    if (to === undefined) return commit;
    const fork = this.#line('merge-base', commit, this.commitOf(to || 'HEAD'));
    if (fork) return fork;
    throw usageError(
      `git finds no commit that \`${from}\` and \`${to || 'HEAD'}\` share`,
      'in a shallow clone, run `git fetch --unshallow`, or set `fetch-depth: 0` on actions/checkout',
    );
  }

  /** Every path of a commit, from the top of the work tree. */
  entries(commit: string): Map<string, GitEntry> {
    const entries = new Map<string, GitEntry>();
    const listing = this.#output(['ls-tree', '-r', '-z', '--full-tree', commit]).toString();
    for (const line of listing.split('\0').slice(0, -1)) {
      const tab = line.indexOf('\t');
      const [mode = '', , oid = ''] = line.slice(0, tab).split(' ');
      entries.set(line.slice(tab + 1), { kind: KINDS[mode] ?? 'file', oid });
    }
    return entries;
  }

  blobs(oids: string[]): Map<string, Buffer> {
    const blobs = new Map<string, Buffer>();
    if (oids.length === 0) return blobs;
    const output = this.#output(['cat-file', '--batch'], `${oids.join('\n')}\n`);
    let offset = 0;
    for (const oid of oids) {
      const start = output.indexOf('\n', offset) + 1;
      const size = Number(output.toString('latin1', offset, start).split(' ')[2]);
      if (Number.isNaN(size))
        throw usageError(`git lacks the object ${oid} of the base`, 'fetch it without a filter');
      blobs.set(oid, output.subarray(start, start + size));
      offset = start + size + 1;
    }
    return blobs;
  }

  /** Those of `names`, which are relative to the project, that git is told not to track. */
  ignored(names: string[]): Set<string> {
    if (names.length === 0) return new Set();
    const { stdout } = this.#run(['check-ignore', '-z', '--stdin'], `${names.join('\0')}\0`);
    return new Set(`${stdout}`.split('\0'));
  }

  #howToFetch(ref: string): string {
    const branch = /^origin\/([\w./-]+)$/.exec(ref)?.[1];
    const fetch = branch ? `git fetch origin ${branch}:refs/remotes/${ref}` : 'git fetch';
    if (this.#line('rev-parse', '--is-shallow-repository') !== 'true')
      return `check the name, or run \`${fetch}\`; a catalog's path must end in .json`;
    return `this clone is shallow: run \`${branch ? fetch : `${fetch} --unshallow`}\`, or set \`fetch-depth: 0\` on actions/checkout`;
  }

  #line(...words: string[]): string | undefined {
    const { status, stdout } = this.#run(words, '');
    return status === 0 ? stdout.toString().trim() : undefined;
  }

  #output(words: string[], input = '', hint = 'fetch the base in full'): Buffer {
    const { status, stdout, stderr, error } = this.#run(words, input);
    if (status === 0) return stdout;
    const reason = `${stderr ?? ''}`.trim() || error?.message;
    throw usageError(`git cannot read the base: ${reason}`, hint);
  }

  #run(words: string[], input: string): SpawnSyncReturns<Buffer> {
    const options = {
      cwd: this.#folder,
      env: this.#env,
      input,
      maxBuffer: Infinity,
      windowsHide: true,
    };
    return spawnSync(this.#program, words, options);
  }
}
