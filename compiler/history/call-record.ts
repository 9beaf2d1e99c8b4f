import type { ErrorCode, Json, JsonObject } from '../../runtime/base/api';
import { systemCauseOf } from '../../runtime/base/errors';
import type { Host } from '../../runtime/base/host';
import { isObject, MAX_NESTING } from '../../runtime/base/json-value';
import { outerCalls } from '../../runtime/base/outer-calls';
import { secretsIn, secretsInEnvironment } from '../../runtime/call/find-secrets';
import { Mask } from '../../runtime/call/mask';
import type { BuiltProject } from '../../runtime/catalog/built-project';
import type { Capability } from '../../runtime/catalog/capability';
import type { WorkspaceSettings } from '../../runtime/catalog/layout';
import { appendLine, historyFolder } from './files';
import { HISTORY_VERSION, type HistoryCall, type HistoryLine } from './format';

const HIDDEN = '***';
const LONGEST_TEXT = 500;
const LONGEST_ARGS = 4000;

/** As much of an outcome as is recorded. */
interface Ending {
  ok: boolean;
  error?: { code: ErrorCode };
  exitCode?: number | null;
}

let hasWarned = false;

/** One call's entry in the history. Writing it never fails the call. */
export class CallRecord {
  /** The secrets known so far. */
  mask = new Mask();
  readonly #key = `${process.pid}-${Math.random().toString(36).slice(2, 10)}`;
  readonly #began = Date.now();
  #id = '';
  #args: JsonObject = {};
  #capability: Capability | undefined;
  #started: Pick<HistoryCall, 'confined' | 'confirmed'> | undefined;

  constructor(
    private readonly project: BuiltProject,
    private readonly host: Host,
    private readonly caller: { via: HistoryCall['via']; client?: string | undefined },
    private readonly warn: (message: string) => void,
  ) {}

  /** The value of an argument that the capability does not know is hidden, since it may be a mistyped secret. */
  describe(capability: Capability, args: JsonObject, mask = this.mask): void {
    const { id, parameters, takesUndeclared } = capability;
    const isKnown = (name: string): boolean =>
      takesUndeclared !== undefined || parameters.some((one) => one.name === name);
    this.describeUnknown(id, args, isKnown);
    this.#capability = capability;
    this.mask = mask.add(secretsIn(capability.secrets, args));
  }

  /** For a call to something other than a capability. Any value may be a secret, so only those that `isPlain` names show. */
  describeUnknown(
    id: string,
    args: unknown,
    isPlain: (name: string) => boolean = () => false,
  ): void {
    const entries = Object.entries(isObject(args) ? args : {});
    this.#id = id;
    this.#args = Object.fromEntries(
      entries.map(([name, value]) => [name, isPlain(name) ? value : HIDDEN]),
    );
  }

  /** Before anything runs, so that a call which is killed still shows. */
  start(confined: boolean, approval: NonNullable<HistoryCall['confirmed']>): void {
    const wasAsked = this.#capability?.policies.includes('require_confirmation');
    this.#started = { confined, confirmed: wasAsked ? approval : null };
    this.#write({ status: 'unfinished', error: null, exitCode: null, durationMs: null });
  }

  finish({ ok, error, exitCode = null }: Ending): void {
    const failure = error?.code === 'aborted' ? 'stopped' : this.#started ? 'failed' : 'refused';
    const durationMs = Date.now() - this.#began;
    this.#write({ status: ok ? 'ok' : failure, error: error?.code ?? null, exitCode, durationMs });
  }

  #write(ending: Pick<HistoryCall, 'status' | 'error' | 'exitCode' | 'durationMs'>): void {
    const { history, secretEnv = [] } = this.#settings();
    if (history === false) return;
    const { env, platform, projectRoot, executionRoot } = this.host;
    const { via, client } = this.caller;
    // The history is kept on disk, so it also masks the values of variables that only look secret.
    const guessed =
      Object.keys(this.#args).length > 0 ? secretsInEnvironment(env, secretEnv, platform) : [];
    const mask = new Mask().add([...this.mask.secrets, ...guessed]);
    const line: HistoryLine = {
      ...{
        version: HISTORY_VERSION,
        key: this.#key,
        time: new Date(this.#began).toISOString(),
        via,
      },
      client: client === undefined ? null : cut(client),
      id: this.#capability ? this.#id : cut(mask.text(this.#id)),
      args: shownArgs(this.#args, mask),
      executionRoot,
      ...(this.#started ?? { confirmed: null, confined: false }),
      ...ending,
    };
    try {
      appendLine(historyFolder(projectRoot), JSON.stringify(line));
    } catch (error) {
      // A call inside a confined one can never write the history, so it gets no warning.
      if (!hasWarned && !outerCalls(env)[0]?.writable)
        this.warn(`the history cannot be written: ${systemCauseOf(error)}`);
      hasWarned = true;
    }
  }

  #settings(): WorkspaceSettings {
    try {
      return this.project.sources.settings();
    } catch {
      // The call is refused for that, which is worth a record.
      return {};
    }
  }
}

function cut(text: string): string {
  return text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT).toWellFormed()}…` : text;
}

/** Masked first and cut after, so that no part of a secret is left. */
function shownArgs(args: JsonObject, mask: Mask): JsonObject {
  const show = (value: Json, depth: number): Json => {
    if (typeof value === 'string') return cut(mask.text(value));
    if (typeof value !== 'object' || value === null) return mask.value(value);
    if (depth > MAX_NESTING) return '…';
    if (Array.isArray(value)) return value.map((item) => show(item, depth + 1));
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [cut(mask.text(key)), show(item, depth + 1)]),
    );
  };
  const entries = Object.entries(show(args, 0) as JsonObject);
  const shown: [string, Json][] = [];
  let room = LONGEST_ARGS;
  for (const [name, value] of entries) {
    const text = JSON.stringify(value);
    const short = text.length > room ? cut(text) : value;
    shown.push([name, short]);
    room -= name.length + JSON.stringify(short).length + 4;
    if (room < 0) break;
  }
  if (shown.length < entries.length) shown.push(['…', `${entries.length - shown.length} more`]);
  return Object.fromEntries(shown);
}
