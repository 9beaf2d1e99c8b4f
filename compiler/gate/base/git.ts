import { type SpawnSyncReturns, spawnSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { currentHost } from '../../../runtime/base/disk';
import { usageError } from '../../../runtime/base/errors';
import { findOnPath } from '../../../runtime/plan/lookup';
import { packageRoot } from '../../catalog/find-project';

export interface GitEntry {
  kind: 'file' | 'link' | 'submodule';
  oid: string;
  isExecutable: boolean;
}

interface PartialClone {
  remote: string | undefined;
  missing: Set<string>;
}

const KINDS: Record<string, GitEntry['kind']> = { '120000': 'link', '160000': 'submodule' };
const OR_CATALOG = 'or give --against the path of a catalog.json';

/** Reads a repository with commands that run no hook, and change neither its files nor its refs. */
export class Git {
  /** The real path of the work tree. */
  readonly top: string;
  readonly #program: string;
  readonly #folder: string;
  readonly #env = { ...process.env };
  #partial: PartialClone | undefined;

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
    const verified = (name: string): string | undefined =>
      this.#line('rev-parse', '--verify', '--quiet', '--end-of-options', name);
    // In two steps, since `:/text` would take the suffix for more text.
    const named = verified(from);
    const commit = named && verified(`${named}^{commit}`);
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
      entries.set(line.slice(tab + 1), {
        kind: KINDS[mode] ?? 'file',
        oid,
        isExecutable: mode === '100755',
      });
    }
    return entries;
  }

  /** The mode that each path has now, where it may differ from the commit's. A submodule that has moved is listed. */
  modesSince(commit: string): Map<string, string> {
    const words = ['diff-index', '--raw', '-z', '--ignore-submodules=untracked', commit];
    const lines = this.#output(words)
      .toString()
      .matchAll(/:\d+ (\d+) [^\0]*\0([^\0]*)\0/g);
    return new Map(Array.from(lines, ([, mode = '', name = '']) => [join(this.top, name), mode]));
  }

  /** The ID that a file would be stored under, once `ident`, LFS and the like are undone. */
  storedId(path: string): string | undefined {
    return this.#line('hash-object', '--', path);
  }

  /** The contents of these objects, by ID. `commit` holds them, and tells a partial clone what to fetch. */
  blobs(oids: string[], commit: string): Map<string, Buffer> {
    const blobs = new Map<string, Buffer>();
    if (oids.length === 0) return blobs;
    if (oids.length > 1) this.#fetchMissing(oids, commit);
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

  /** A partial clone fetches a missing object when it is read, but each with a request of its own. */
  #fetchMissing(oids: string[], commit: string): void {
    this.#partial ??= this.#partialClone(commit);
    const { remote, missing } = this.#partial;
    const wanted = oids.filter((oid) => missing.delete(oid));
    if (!remote || wanted.length === 0) return;
    const options = [
      '--no-tags',
      '--no-write-fetch-head',
      '--recurse-submodules=no',
      '--no-auto-gc',
      '--filter=blob:none',
      '--stdin',
    ];
    this.#output(
      ['-c', 'fetch.negotiationAlgorithm=noop', 'fetch', ...options, remote],
      `${wanted.join('\n')}\n`,
    );
  }

  #partialClone(commit: string): PartialClone {
    const promisors =
      this.#line('config', '--get-regexp', '^remote\\..*\\.promisor$', 'true') ?? '';
    const remote = /^remote\.(\w.*)\.promisor /.exec(promisors)?.[1];
    const listed =
      remote && this.#line('rev-list', '--objects', '--no-walk', '--missing=print', commit);
    return { remote, missing: new Set(listed?.match(/(?<=^\?)\w+/gm)) };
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
    // git has no exit code for this, but names the setting in every language.
    const trust = /git config --global --add safe\.directory .*/.exec(`${reason}`)?.[0];
    throw usageError(
      `git cannot read the base: ${trust ? reason?.split('\n')[0] : reason}`,
      trust ? `another user owns the repository; if you trust it, run \`${trust}\`` : hint,
    );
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
