// How one file on disk differs from the base commit's.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { basename, relative, sep } from 'node:path';
import { isFile, projectFile, realPath } from '../../../runtime/base/disk';
import { nameMatcher } from '../../runners/reader';
import type { Commit } from '../base/commit';
import { describeChange } from '../compare/pair';
import type { Change, FileLead } from './lead';

export class FileChanges {
  readonly #submodules: string[];
  #modes: Map<string, string> | undefined;
  #names: string[] | undefined;
  #byBaseName: Map<string, string[]> | undefined;

  constructor(readonly commit: Commit) {
    this.#submodules = commit.pathsOf('submodule');
  }

  /** The name in the project of a path on disk. */
  nameOf(path: string): string {
    return relative(this.commit.projectRoot, path).replaceAll(sep, '/');
  }

  /** For a path whose start a shell works out. */
  namesEndingIn(end: string): string[] {
    this.#byBaseName ??= Map.groupBy(this.commit.pathsOf('file'), (path) => basename(path));
    const names = (this.#byBaseName.get(basename(end)) ?? []).map((path) => this.nameOf(path));
    return names.filter((name) => `/${name}`.endsWith(`/${end}`));
  }

  /** For a script whose own name a shell works out. `pieces` are the known parts of its path. */
  namesWith(pieces: string[]): string[] {
    const fits = nameMatcher(`*${pieces.join('*')}`);
    this.#names ??= this.commit.pathsOf('file').map((path) => this.nameOf(path));
    return this.#names.filter((name) => fits(`/${name}`));
  }

  /** `content` is today's, for a file that git tracks or would. */
  compare({ name, isProgram, isScript }: FileLead): { changes: Change[]; content?: Buffer } {
    const { commit } = this;
    const path = projectFile(commit.projectRoot, name);
    const submodule = this.#submodules.find((one) =>
      `${realPath(path)}${sep}`.startsWith(one + sep),
    );
    if (submodule) {
      const text = `the submodule \`${this.nameOf(submodule)}\` has changed`;
      return { changes: this.#modeNow(submodule) ? [{ rule: 'script-changed', text }] : [] };
    }
    const spot = commit.follow(commit.pathOf(name));
    const entry = spot && commit.entryAt(spot.path);
    const isThere = isFile(path);
    if (!entry && !isThere) return { changes: [] };
    if (
      !entry &&
      (spot?.isOutside || name.startsWith('.git/') || commit.git.ignored([name]).has(name))
    ) {
      const text = `\`${name}\` is not in git, so its content was not compared`;
      return { changes: isScript ? [{ rule: 'partial-comparison', text }] : [] };
    }

    const content = isThere ? readFileSync(path) : undefined;
    const changes: Change[] = [];
    if (isProgram && entry?.isExecutable && this.#modeNow(realPath(path)) === '100644')
      changes.push({ rule: 'script-broken', text: `\`${name}\` is no longer executable` });
    if (
      entry &&
      content &&
      (idOf(content, entry.oid) === entry.oid || commit.git.storedId(realPath(path)) === entry.oid)
    )
      return { changes, content };
    const [from, to] = [commit.read(name), content].map((bytes) => bytes?.toString('latin1'));
    // A shell takes the carriage return for a part of each line, and so does the system for the first.
    const isBroken = (text = ''): boolean =>
      isProgram ? /^(\xef\xbb\xbf#!|#!.*\r\n)/.test(text) : /^#!.*sh\b.*\r\n/.test(text);
    if (from?.startsWith('#!') && !isBroken(from) && isBroken(to))
      changes.push({
        rule: 'script-broken',
        text: `the \`#!\` line of \`${name}\` has gained CRLF or a BOM`,
      });
    if (meaningOf(name, from) !== meaningOf(name, to))
      changes.push({ rule: 'script-changed', text: `\`${name}\` ${describeChange(from, to)}` });
    return { changes, content };
  }

  #modeNow(path: string): string | undefined {
    this.#modes ??= this.commit.git.modesSince(this.commit.id);
    return this.#modes.get(path);
  }
}

/** What git calls these bytes, which spares asking it about a file that has not changed. */
function idOf(content: Buffer, like: string): string {
  const hash = createHash(like.length === 40 ? 'sha1' : 'sha256');
  return hash.update(`blob ${content.length}\0`).update(content).digest('hex');
}

/** Byte for byte, but for a BOM, line ends and the version of a package. */
function meaningOf(name: string, text: string | undefined): string | undefined {
  const plain = text?.replace(/^\xef\xbb\xbf/, '').replaceAll('\r\n', '\n');
  return basename(name) === 'package.json'
    ? plain?.replace(/"version"\s*:\s*"[\w.+-]*"/, '')
    : plain;
}
