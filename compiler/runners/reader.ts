// What every runner's files are read into. Reading runs nothing, and touches files only through `Files`.
import type { Agent } from 'package-manager-detector';
import type { ArgMapEntry } from '../build/resolve/arg-map';
import type { Manifest } from '../schemas/types';

export type ImportedFrom = NonNullable<Manifest['importedFrom']>;

/** Names are relative to the project root. */
export interface Files {
  /** Without a BOM and with LF line ends; undefined when there is no such file. */
  read(name: string): string | undefined;
  find(patterns: string[]): string[];
  packageManager?: Agent;
}

export interface Reader {
  /** What `importedFrom.runner` may say. The first is also the name of the reader. */
  runners: readonly [string, ...string[]];
  /** Its runner merges all its files, so a task stays the same when it moves between them. */
  mergesFiles?: true;
  /** Starts from `file` when given, and else from the files that the runner would find. */
  read(files: Files, file?: string): Task[];
}

export interface Task extends ImportedFrom {
  /** The name wanted for its module, when not the runner's. */
  group?: string;
  description?: string;
  /** Why it is not imported. */
  skip?: string;
  /** A text that changes when what the task runs changes. */
  body(): string;
  call(): Call;
}

export interface Call {
  command: string;
  args: string[];
  cwd?: string;
  parameters: TaskParameter[];
  /** The task, or one that it runs, asks first. `args` then answer the runner's own question. */
  confirms?: boolean;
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
  /** The task pastes the value into a shell's command line. */
  isPasted?: boolean;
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
  const pieces = pattern.split(/\*+/).map((piece) => piece.replace(/\W/g, '\\$&'));
  const expression = new RegExp(`^${pieces.join('.*')}$`, 's');
  return (name) => expression.test(name);
}

/** The parameter that takes the words after `--`. */
export function restParameter(
  description: string,
  details?: Partial<TaskParameter>,
): TaskParameter {
  return { name: 'rest', type: 'list', delivery: { rest: true }, description, ...details };
}
