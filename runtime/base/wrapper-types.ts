// The types of wrappers, which generated declarations build on. They need no @types/node.
import type { CallPlan, Outcome, SideEffects } from './api';

// biome-ignore lint/suspicious/noTsIgnore: it is an error only in a program without @types/node
/** @ts-ignore There it is `any`. */
type Readable = import('node:stream').Readable;

/** Node's Writable, by its shape. */
interface WritableStream {
  readonly writable: boolean;
  write(bytes: Uint8Array): boolean;
  end(): unknown;
}

/** Where a stream goes in place of being captured. A file's name is relative to `process.cwd()`. */
export type Sink = 'inherit' | { file: string } | WritableStream;

export interface CallOptions {
  /** Aborting ends the whole process tree. */
  signal?: AbortSignal;
  /** Replaces the manifest's `timeoutMs`. */
  timeoutMs?: number;
  /** Approves a capability that needs confirmation. */
  confirm?: boolean;
  /** Runs it, and its needs and steps, even where `inputs` show no change. */
  rerun?: boolean;
  /** Variables for the child, under the manifest's own. `undefined` removes one. */
  env?: Record<string, string | undefined>;
  /** The folder that this call runs in. */
  executionRoot?: string;
  /** Text, bytes or a readable stream, such as another job's `stdout`. */
  stdin?: string | Uint8Array | AsyncIterable<string | Uint8Array>;
  /** With a `Sink` here, `data` is undefined. */
  stdout?: undefined;
  stderr?: Sink;
  /** Gets the text as it comes, with secrets masked. */
  onStdout?: (text: string) => void;
  onStderr?: (text: string) => void;
  /** The most output to capture, both streams together. 64 MiB by default. */
  maxOutputBytes?: number;
  /** Refuses a capability whose side effects are above this level. */
  maxSideEffects?: SideEffects;
  /** Confines a `none` or `read` capability, and refuses on a host with no sandbox. `false` turns nothing off. */
  sandbox?: boolean;
}

export interface RedirectedOptions<Out = Sink> extends Omit<CallOptions, 'stdout'> {
  /** Where the output goes. It is then not captured, and `data` is undefined. */
  stdout: Out;
}

export type AnyCallOptions = CallOptions | RedirectedOptions;

/** A call as `intercept` gets it, with its defaults. Checking `id` narrows `args`. */
export type InterceptedCall<ById> = {
  [Id in keyof ById]: {
    id: Id;
    args: ById[Id] extends { plan(...call: infer Call extends unknown[]): unknown }
      ? NonNullable<Call[0]>
      : never;
  };
}[keyof ById];

export interface CapabilitiesOptions<
  ById = Record<string, Wrapper<Record<string, unknown>, unknown>>,
> {
  /** The folder with axf.workspace.json. A bundle must pass it. */
  projectRoot?: string;
  /** The folder that commands run in. */
  executionRoot?: string;
  maxSideEffects?: SideEffects;
  /** As the option of a call, for every call. */
  sandbox?: boolean;
  /** Does not compare calls with the manifests, for a deployment that has none. */
  trustBuild?: boolean;
  /** Gets each call once it has passed every check, and returns its `data`. `next` runs it for real. */
  intercept?: (call: InterceptedCall<ById>, next: () => Promise<unknown>) => unknown;
}

/** Only a program whose `lib` has `await using` can name the symbol. */
type Disposable = SymbolConstructor extends { asyncDispose: infer Key extends symbol }
  ? { [Dispose in Key]: () => Promise<void> }
  : unknown;

/** A call that has been started. */
export type Job<Data = unknown> = Disposable & {
  /** Resolves when a service is ready, or any other call has started. It rejects if that never comes. */
  readonly ready: Promise<void>;
  /** What `attempt` would give. Once `stdout` or `lines` has been used, its `data` is undefined. */
  readonly result: Promise<Outcome<Data | undefined>>;
  /** The output from its start. It fails at its end if the call does. */
  readonly stdout: Readable;
  readonly stderr: Readable;
  /** The lines of `stdout`, without their ends. Leaving the loop early stops the job, unless it is a service. */
  lines(): AsyncGenerator<string, void>;
  /** Ends the process tree, and resolves to the result. */
  stop(): Promise<Outcome<Data | undefined>>;
};

/** The same type, but its arrays may be `readonly`. */
export type Accepting<Value, InTuple = false> = Value extends readonly unknown[]
  ? Value[number][] extends Value
    ? readonly Accepting<Value[number]>[]
    : AcceptingTuple<Value, InTuple>
  : Value extends (...args: never[]) => unknown
    ? Value
    : { [Key in keyof Value]: unknown extends Value[Key] ? Value[Key] : Accepting<Value[Key]> };

/** The type checker maps a tuple at once, so one that holds itself would never end. */
type AcceptingTuple<Tuple, InTuple> = InTuple extends true
  ? Readonly<Tuple>
  : { readonly [Index in keyof Tuple]: Accepting<Tuple[Index], true> };

/** The text is the type of any value, so that the type checker's message says it. */
export interface NoArguments {
  [
    key: string
  ]: 'this capability takes no arguments; options come second, as in ({}, { timeoutMs })';
}

export type CallArguments<Args, Options = CallOptions> =
  Record<never, never> extends Args
    ? [args?: Args, options?: Options]
    : [args: Args, options?: Options];

type ArgsOrNone<Args> = Record<never, never> extends Args ? Args | undefined : Args;
type DataUnless<Out, Data> = Out extends undefined ? Data : undefined;

/** All of a wrapper but its plain call, which each declares with its own description. */
export interface WrapperMethods<Args, Data, Plan = CallPlan> {
  <Out extends Sink | undefined>(
    args: ArgsOrNone<Args>,
    options: RedirectedOptions<Out>,
  ): Promise<DataUnless<Out, Data>>;
  /** Resolves to the whole result, and never rejects. */
  attempt<Out extends Sink | undefined>(
    args: ArgsOrNone<Args>,
    options: RedirectedOptions<Out>,
  ): Promise<Outcome<DataUnless<Out, Data>>>;
  /** Resolves to the whole result, and never rejects. */
  attempt(...call: CallArguments<Args>): Promise<Outcome<Data>>;
  /** Starts the call, and returns at once. */
  start(...call: CallArguments<Args, AnyCallOptions>): Job<Data>;
  /** Validates the call and says what would start. Runs nothing. */
  plan(...call: CallArguments<Args, AnyCallOptions>): Plan;
}

export type Wrapper<Args, Data, Plan = CallPlan> = WrapperMethods<Args, Data, Plan> &
  ((...call: CallArguments<Args>) => Promise<Data>);
