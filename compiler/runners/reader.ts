// What every runner's files are read into. Reading runs nothing, and touches files only through `Files`.
import type { Agent } from 'package-manager-detector';
import type { Platform, TaskHeader } from '../../runtime/catalog/capability';
import type { ArgMapEntry } from '../build/resolve/arg-map';
import type { Manifest } from '../schemas/types';

export type ImportedFrom = NonNullable<Manifest['importedFrom']>;

/** Names are relative to the project root. */
export interface Files {
  /** Without a BOM and with LF line ends; undefined when there is no such file. */
  read(name: string): string | undefined;
  /** The same for a runner that takes any bytes. What is not UTF-8 becomes U+FFFD. */
  readAnyBytes(name: string): string | undefined;
  find(patterns: string[]): string[];
  /** Absent where files have no such bit. */
  isExecutable?(name: string): boolean;
  packageManager?: Agent;
}

export interface Reader {
  /** What `importedFrom.runner` may say. The first is also the name of the reader. */
  runners: readonly [string, ...string[]];
  /** Globs of the files that its runner looks for in a folder. */
  fileNames: string[];
  /** Its runner merges all its files, so a task stays the same when it moves between them. */
  mergesFiles?: true;
  /** Starts from `file` when given, and else from the files that the runner would find. */
  read(files: Files, file?: string): Reading;
}

export interface Reading {
  tasks: Task[];
  /** All that the files say, but their documentation. */
  parts(): Part[];
}

export const NEEDS_CALLERS_FOLDER =
  'it acts on the folder that it is called from, which axf cannot pass on';

export const NOTHING_READ: Reading = { tasks: [], parts: () => [] };

/** A task, a variable, or a piece of a task file that cannot be attributed to either. */
export interface Part {
  /** A variable's name starts with `$`, and `*` stands for any text. With none, it bears on every task. */
  names: string[];
  text: string;
  /** The names of the parts that it may use. */
  uses: string[];
  /** Shell text, with UNKNOWN for what the runner fills in. */
  commands: string[];
}

export interface Task extends Pick<ImportedFrom, 'runner' | 'file' | 'task'> {
  aliases?: string[];
  /** The name wanted for its module, when not the runner's. */
  group?: string;
  description?: string;
  /** Its commands as they are written, which describe it when nothing else does. */
  commands?: string;
  /** Why it is not imported. */
  skip?: string;
  /** Its runner refuses to start it. */
  isInternal?: boolean;
  call(): Call;
  /** Where its parameters are declared, if values reach them by their order. */
  headers?(): Omit<TaskHeader, 'fingerprint'>[];
}

export interface Call {
  command: string;
  args: string[];
  cwd?: string;
  /** It acts on the folder that it is called from. */
  isFromAnyFolder?: boolean;
  parameters: TaskParameter[];
  /** The task, or one that it runs, asks these first. `args` then answer the runner's own question. */
  prompts?: string[];
  /** Where the parameters differ from these; null where the task does not exist. */
  platforms?: Partial<Record<Platform, TaskParameter[] | null>>;
}

export interface TaskParameter {
  /** As the runner spells it. */
  name: string;
  type?: 'string' | 'boolean' | 'list';
  delivery: Exclude<ArgMapEntry, string>;
  description?: string;
  isRequired?: boolean;
  choices?: string[];
  pattern?: string;
  /** What the runner uses when it gets no value. */
  fallback?: string;
  /** The fallback has to be sent, to keep a later word in its position. */
  sendsFallback?: boolean;
  /** Every task of its runner takes it. */
  isGeneric?: boolean;
  withheld?: Objection;
}

/** Why a parameter is not offered. */
export interface Objection {
  /** A value might be run as `code`, or be `lost`. A `constant` was never meant to be set. */
  kind: 'code' | 'lost' | 'constant';
  reason: string;
}

/** A task file that cannot be understood. */
export class UnreadableFile extends Error {
  readonly file: string;

  constructor(file: string, problem: string) {
    super(problem);
    this.file = file;
  }
}

export function firstPresent(files: Files, names: readonly string[]): string | undefined {
  return names.find((name) => files.read(name) !== undefined);
}

/** The given items and all that they lead to, each once. */
export function reachable<Item>(start: Item[], next: (item: Item) => Iterable<Item>): Item[] {
  const found = new Set(start);
  for (const item of found) for (const other of next(item)) found.add(other);
  return [...found];
}

/** A test for task names, in which `*` stands for any text. */
export function nameMatcher(pattern: string): (name: string) => boolean {
  const pieces = pattern.split(/\*+/).map(RegExp.escape);
  const expression = new RegExp(`^${pieces.join('.*')}$`, 's');
  return (name) => expression.test(name);
}

/** The parameter that takes the words after `--`. */
export function restParameter(
  description: string,
  details?: Partial<TaskParameter>,
): TaskParameter {
  const delivery = { rest: true } as const;
  return { name: 'rest', type: 'list', delivery, description, isGeneric: true, ...details };
}

/** Stands for the tasks of a file that the runner reads and axf does not, so that they are reported. */
export function unreadTasks(runner: string, file: string, task: string): Task {
  return {
    runner,
    file,
    task,
    skip: 'included from a place that only the runner can find',
    call: () => ({ command: runner, args: [], parameters: [] }),
  };
}

export function withheldAs(
  kind: Objection['kind'],
  reason: string,
  parameter: TaskParameter,
): TaskParameter {
  return { ...parameter, withheld: { kind, reason } };
}

/** Names the first of `found` that is not `known`, for a task that is skipped or an argument that is withheld. */
export function unknownAmong(found: string[], known: RegExp, noun: string): string | undefined {
  const name = found.find((one) => !known.test(one));
  return name === undefined ? undefined : `axf does not know the ${noun} \`${name}\``;
}

/** With a `doubt` about their task, none can be shown to arrive. */
export function unlessInDoubt(
  doubt: string | undefined,
  parameters: TaskParameter[],
): TaskParameter[] {
  return doubt === undefined
    ? parameters
    : parameters.map((one) => (one.withheld ? one : withheldAs('lost', doubt, one)));
}
