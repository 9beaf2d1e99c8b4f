import type { Json, JsonObject, SideEffects } from '../base/api';
import { oneLine } from '../base/text';
import type { Flow } from './flow';

/** Raised whenever a generated file changes shape; a catalog of another version is rebuilt. */
export const FORMAT_VERSION = 2;

export const SCOPES = ['global', 'workspace', 'toolspace'] as const;
export const SIDE_EFFECTS = ['none', 'read', 'write', 'destructive', 'unknown'] as const;
export const LIFECYCLE_STATES = ['draft', 'reviewed', 'active', 'deprecated'] as const;
export const POLICIES = [
  'require_workspace_binding',
  'require_confirmation',
  'require_read_only',
  'require_sandbox',
] as const;

export const OUTPUT_MODES = ['text', 'json', 'bytes', 'lines', 'jsonl'] as const;
export const PLATFORMS = ['linux', 'macos', 'windows'] as const;

export type Platform = (typeof PLATFORMS)[number];
export type Scope = (typeof SCOPES)[number];
export type LifecycleState = (typeof LIFECYCLE_STATES)[number];
export type Policy = (typeof POLICIES)[number];
export type JsonType = 'string' | 'number' | 'integer' | 'boolean' | 'array' | 'object' | 'null';

export interface TargetFile {
  path: string;
  relativeTo?: 'workspace' | 'framework' | 'pack';
  fromEnv?: string;
  fallbackRoot?: string;
  fallbackRelativeTo?: 'workspace' | 'framework' | 'pack';
}

/** One word of a `run` line that holds placeholders. A list that stands alone gives a word for each item. */
export interface JoinedWord {
  parts: (string | { arg: string })[];
  /** The arguments that must have a value, or this word would slide into the place of theirs. */
  after?: string[];
  /** It is a list between an option and another word, which would become that option's value. */
  needsItem?: true;
  allowDash?: true;
}

/** Words of a `run` line that are sent only on a condition. */
export interface WordGroup {
  ifGiven?: string[];
  ifTrue?: string[];
  /** Those of both that no other word sends, so their values would be lost without the rest. */
  needsAll?: string[];
  words: (string | JoinedWord)[];
}

/** `{ arg }` is the place of an argument that is sent as its `delivery` says. */
export type TargetWord = string | { arg: string } | JoinedWord | WordGroup;

/** The build has checked which keys go together. */
export interface ExecutionTarget {
  command?: string;
  target?: TargetFile;
  launcher?: { command: string; args?: string[] };
  args?: TargetWord[];
  cwd?: string | { path: string; relativeTo?: 'workspace' | 'process' };
  env?: Record<string, string>;
  passEnv?: string[];
  handler?: string;
  module?: string;
  /** It came from `script`, so on Windows its `bash` is that of Git. */
  isScript?: true;
  /** Its texts hold `{root}` or `{exe}`, and have `{{` for each brace of their own. */
  usesHostVars?: true;
}

export interface FlagDelivery {
  as: 'flag';
  flag: string;
  style: 'separate' | 'joined' | 'pairs';
  falseFlag?: string;
  allowDash?: true;
}

export interface PositionDelivery {
  as: 'position';
  position: number;
  afterDoubleDash?: true;
  allowDash?: true;
}

/** How one argument reaches the child. */
export type Delivery =
  | FlagDelivery
  | PositionDelivery
  | { as: 'rest' }
  /** Sent by the placeholders of a `run` line. With a `position`, it takes a bare word on axf's own. */
  | { as: 'placed'; position?: number }
  /** For a script, a variable without a true value is unset, and its value is no option. */
  | { as: 'env'; variable: string; with?: string[]; forScript?: true; allowDash?: true }
  | { as: 'stdin' };

/** What a command line needs to know about a schema to turn text into a value. */
export interface Shape {
  types: JsonType[];
  /** Any string is valid, so text is never read as another type. */
  freeText?: true;
  choices?: Json[];
  items?: Shape;
}

export interface Parameter {
  name: string;
  /** `fixed`: in the source's schema but closed by a mount. `author`: named by the target only. */
  access: 'caller' | 'fixed' | 'author';
  shape: Shape;
  delivery: Delivery;
  /** The variable that gives its value when the caller does not. It beats `defaults`. */
  defaultFrom?: string;
}

export interface Origin {
  manifest: string;
  mount?: string;
  /** The ID that a mounted capability was flattened from. */
  source?: string;
  /** The folder of the pack that declares it, as a source name. */
  pack?: string;
  defaults: Record<string, 'schema' | 'manifest' | 'mount'>;
  policies: Partial<
    Record<Policy, ('manifest' | 'mount' | 'toolspace' | 'steps' | 'sideEffects')[]>
  >;
  /** For each source file that bears on it, a fingerprint of what that file says about it alone. */
  fingerprints: Fingerprints;
  /** Of the workspace's `include`, when it has one. */
  includeFingerprint?: string;
  /** For an imported task that tells values apart by their order. */
  task?: {
    headers: TaskHeader[];
    /** Why a value would land in the wrong parameter there. */
    misfits?: Partial<Record<Platform, string>>;
  };
}

/** The text in which a task declares its parameters, as the groups of a regular expression find it. */
export interface TaskHeader {
  file: string;
  pattern: string;
  fingerprint: string;
}

export interface ServiceSettings {
  /** One of the two. A port is a number, or `{name}` for the value of an argument. */
  readyWhen: { output?: string; port?: number | string };
  readyTimeoutMs?: number;
}

export const READY_TIMEOUT_MS = 60_000;

export interface Capability {
  id: string;
  scope: Scope;
  toolspace?: string;
  /** The dotted short path, or null when this capability did not get it. */
  path: string | null;
  /** The other IDs that want the same short path. */
  rivals?: string[];
  summary: string;
  adapterType: 'cli' | 'internal' | 'flow';
  /** For a flow, only the folder that its paths start from. */
  executionTarget: ExecutionTarget;
  flow?: Flow;
  /** What differs on a platform; null where it is not supported. */
  platforms?: Partial<Record<Platform, Variant | null>>;
  /** Under the execution root, the lowest first. */
  envFiles?: string[];
  /** It runs until it is stopped. */
  service?: ServiceSettings;
  /** It may outlast an MCP client's timeout, so its call can become a job. */
  background?: true;
  /** Only a step or a need can call it. */
  private?: true;
  sideEffects: SideEffects;
  /** The folders that it may write. With this it is always confined. */
  writes?: string[];
  /** `false` from a manifest that is never confined, or else what the workspace says. */
  sandbox?: false | { always?: true; writes?: string[] };
  lifecycleState: LifecycleState;
  /** What callers may pass, in 2020-12 with every reference under `$defs`. */
  argsSchema: JsonObject;
  parameters: Parameter[];
  /** The shape of arguments that the schema allows without naming them; absent when it allows none. */
  takesUndeclared?: Shape;
  /** Paths to the `writeOnly` values inside the arguments; `*` stands for any key. */
  secrets?: string[][];
  /** By argument, the values among `false`, `[]` and `{}` for which the manifest means to send nothing. */
  sendsNothingFor?: Record<string, Json[]>;
  defaults: JsonObject;
  fixed: JsonObject;
  policies: Policy[];
  /** Shown to whoever is asked to approve a call. */
  prompt?: string;
  outputModes: (typeof OUTPUT_MODES)[number][];
  outputSchema?: JsonObject;
  successExitCodes: number[];
  timeoutMs?: number;
  provider?: string;
  owner?: string;
  recommendedFor: string[];
  examples: string[];
  deprecation?: { reason: string; replacedBy?: string };
  importedFrom?: { runner: string; file: string; task: string };
  origin: Origin;
}

export type Variant = Pick<
  Capability,
  'executionTarget' | 'parameters' | 'sendsNothingFor' | 'flow'
>;

export interface Catalog {
  formatVersion: number;
  capabilities: Record<string, Capability>;
}

export type Fingerprints = Record<string, string>;

/** All that one call needs. It is one file, so a call never mixes two builds. */
export interface Entry {
  capability: Capability;
  /** Ajv's standalone code, kept as text so that reading an entry runs nothing. */
  validators: { args?: string; output?: string };
}

export function sideEffectsAbove(level: SideEffects, ceiling: SideEffects): boolean {
  return SIDE_EFFECTS.indexOf(level) > SIDE_EFFECTS.indexOf(ceiling);
}

/** The folders that its manifest and the workspace let it write when it is confined. */
export function declaredFolders({ writes = [], sandbox }: Capability): string[] {
  return sandbox ? [...writes, ...(sandbox.writes ?? [])] : writes;
}

export function isReleased({ lifecycleState }: Pick<Capability, 'lifecycleState'>): boolean {
  return lifecycleState === 'active' || lifecycleState === 'deprecated';
}

/** Whether it has a wrapper and a tool, and is listed. */
export function isOffered(capability: Pick<Capability, 'lifecycleState' | 'private'>): boolean {
  return isReleased(capability) && !capability.private;
}

/** The words that name a capability on the command line. */
export function commandPath({ id, path }: Pick<Capability, 'id' | 'path'>): string {
  return path === null ? id : path.replaceAll('.', ' ');
}

/** The longest delay that setTimeout takes: a longer one fires at once. */
export const MAX_TIMEOUT_MS = 2 ** 31 - 1;

export function deprecationNotice({ id, deprecation }: Capability): string {
  const reason = deprecation ? `: ${oneLine(deprecation.reason)}` : '';
  const successor = deprecation?.replacedBy ? ` (use \`${deprecation.replacedBy}\`)` : '';
  return `\`${id}\` is deprecated${reason}${successor}`;
}

/** The name of the argument that takes the words after `--`, if callers can give one. */
export function restArgument({ parameters }: Capability): string | undefined {
  return parameters.find(({ access, delivery }) => access === 'caller' && delivery.as === 'rest')
    ?.name;
}

export function scopeOf(id: string): Scope {
  return id.slice(0, id.indexOf('.')) as Scope;
}

export function shortPathOf(id: string): string {
  return id.slice(id.indexOf('.') + 1);
}

/** The proper dotted prefixes of a name: `a` and `a.b` for `a.b.c`. */
export function prefixesOf(dotted: string): string[] {
  const prefixes: string[] = [];
  for (let dot = dotted.indexOf('.'); dot !== -1; dot = dotted.indexOf('.', dot + 1))
    prefixes.push(dotted.slice(0, dot));
  return prefixes;
}

export function isRequired({ argsSchema }: Pick<Capability, 'argsSchema'>, name: string): boolean {
  return (argsSchema.required as string[] | undefined)?.includes(name) === true;
}
