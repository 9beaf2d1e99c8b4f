// All that a call with `inputs` depends on, and how each kind of change is worded.
import { existsSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { fingerprint } from '../../base/fingerprint';
import { hashText } from '../../base/hash';
import { type Host, locate } from '../../base/host';
import type { PreparedCall } from '../../call/prepare';
import { LOCKFILES } from '../../catalog/lockfiles';
import { variable } from '../../plan/environment';
import { hostVars } from '../../plan/host-vars';
import { sortedEntries } from '../values';
import type { FileSet } from './listing';

/** In the order in which they are compared, with the reason that a difference gives. */
export const REASONS = {
  declaration: 'its declaration has changed',
  arguments: 'its arguments differ',
  variables: 'a variable differs',
  needs: 'one of its needs has changed',
  envFiles: 'an env file has changed',
  program: 'its program has changed',
  taskFiles: "its runner's file has changed",
  lockfiles: 'a lockfile has changed',
  inputs: 'its inputs have changed',
  outputs: 'its outputs are not as it left them',
};

/** A digest of each. */
export type Facts = Record<keyof typeof REASONS, string>;

/** The facts about files that a call reads. */
export const READ_FACTS = ['envFiles', 'program', 'taskFiles', 'lockfiles', 'inputs'] as const;
export const FILE_FACTS = [...READ_FACTS, 'outputs'] as const;
export type FileFact = (typeof FILE_FACTS)[number];

/** The call itself, or one of its steps. */
export interface Part {
  prepared: PreparedCall;
  folder: string;
}

/** By the programs that read them, the usual names of other runners' files. */
const TASK_FILES: [programs: RegExp, names: string[]][] = [
  [/\b(p?npm|yarn|bun|run-[sp]|turbo)\b|\bnode\S* --run\b/, ['package.json']],
  [/\bg?make\b/, ['GNUmakefile', 'makefile', 'Makefile']],
  [/\bjust\b/, ['justfile', 'Justfile', '.justfile']],
  [
    /\btask\b/,
    ['Taskfile', 'taskfile', 'Taskfile.dist'].flatMap((name) => [`${name}.yml`, `${name}.yaml`]),
  ],
  [/\bmise\b/, ['mise.toml', '.mise.toml', 'mise.local.toml', '.config/mise.toml']],
];
const SCRIPT = /\.([cm]?[jt]s|(ba|z)?sh|py|rb|pl|php|ps1)$/;

/** `named` has the outputs that its needs gave. */
export function valueFacts(
  parts: Part[],
  named: unknown,
): Pick<Facts, 'declaration' | 'arguments' | 'variables'> {
  const variables = parts.flatMap(({ prepared }) => variablesOf(prepared));
  return {
    declaration: fingerprint(
      JSON.stringify(
        parts.map(({ prepared, folder }) => [
          prepared.entry.capability.origin.fingerprints,
          folder,
        ]),
      ),
    ),
    arguments: fingerprint(
      JSON.stringify([parts.map(({ prepared }) => sortedEntries(prepared.args)), named]),
    ),
    // A real hash, since a short secret could be worked out from its fingerprint.
    variables: variables.length > 0 ? hashText(JSON.stringify(variables)) : '',
  };
}

function variablesOf({ entry, work, context: { host }, options }: PreparedCall): unknown[] {
  const env = work.kind === 'process' ? work.launch.env : { ...host.env, ...options.env };
  return [
    ...sortedEntries(options.env),
    ...(entry.capability.flow?.skipping?.env ?? []).map((name) => [
      name,
      variable(host, env, name) ?? null,
    ]),
  ];
}

export function fileSets(
  parts: Part[],
  lockfilesFor: (folder: string) => string[],
): Record<FileFact, FileSet[]> {
  const whole = (paths: string[]): FileSet[] =>
    paths.length > 0 ? [{ globs: [...new Set(paths)] }] : [];
  const matching = (key: 'inputs' | 'outputs'): FileSet[] =>
    parts.flatMap(({ prepared, folder }) => {
      const globs = prepared.entry.capability.flow?.skipping?.[key] ?? [];
      return globs.length > 0
        ? { folder, globs: globs.map((glob) => fillGlob(glob, folder, prepared.context.host)) }
        : [];
    });
  return {
    envFiles: whole(
      parts.flatMap(({ prepared: { entry, context } }) =>
        (entry.capability.envFiles ?? []).map((name) => resolve(hostVars(context.host).root, name)),
      ),
    ),
    program: whole(parts.flatMap(({ prepared }) => programFiles(prepared))),
    taskFiles: whole(parts.flatMap(({ prepared }) => taskFiles(prepared))),
    lockfiles: [...new Set(parts.map(({ folder }) => folder))].map((folder) => ({
      globs: lockfilesFor(folder),
    })),
    inputs: matching('inputs'),
    outputs: matching('outputs'),
  };
}

/** Puts `{root}` and `{exe}` into a glob that counts from `folder`. */
function fillGlob(glob: string, folder: string, host: Host): string {
  if (!glob.includes('{')) return glob;
  const { root, exe } = hostVars(host);
  const way = relative(folder, root)
    .replaceAll(sep, '/')
    .replace(/[*?[\]{}()!]/g, '\\$&');
  return glob.replaceAll('{root}/', way && `${way}/`).replaceAll('{exe}', exe);
}

function programFiles({ work, context }: PreparedCall): string[] {
  if (work.kind === 'module') return [locate(context.host, work.file)];
  if (work.kind !== 'process') return [];
  const { resolvedCommand, targetPath, argsPrefix, cwd } = work.launch.plan;
  // As in `node tools/build.js`.
  const script = argsPrefix.find((word) => !word.startsWith('-'));
  return [
    resolvedCommand,
    targetPath,
    script && SCRIPT.test(script) && !/\s/.test(script) ? resolve(cwd, script) : null,
  ].filter((path) => path !== null);
}

function taskFiles({ entry, work, context }: PreparedCall): string[] {
  if (work.kind !== 'process') return [];
  const { requestedCommand, argsPrefix, cwd } = work.launch.plan;
  const line = [basename(requestedCommand), ...argsPrefix].join(' ');
  const names = TASK_FILES.flatMap(([programs, files]) => (programs.test(line) ? files : []));
  const imported = entry.capability.importedFrom?.file;
  return [
    ...(imported ? [locate(context.host, imported)] : []),
    ...(names.length > 0 ? pathsAbove(cwd, names) : []),
  ];
}

export function lockfilesAbove(folder: string): string[] {
  return pathsAbove(folder, LOCKFILES);
}

/** Where files of these names may lie, in a folder or above it as far as the top of its repository. */
function pathsAbove(folder: string, names: string[]): string[] {
  const isTop = folder === dirname(folder) || existsSync(join(folder, '.git'));
  return [
    ...names.map((name) => join(folder, name)),
    ...(isTop ? [] : pathsAbove(dirname(folder), names)),
  ];
}
