// What the commands of a call gave, so that a skip can give the same.
import type { Json, Outcome, Success } from '../../base/api';
import { secretsInEnvironment } from '../../call/find-secrets';
import { followOutput } from '../../call/follow-output';
import { Mask } from '../../call/mask';
import type { InvokeOptions } from '../../call/options';
import type { PreparedCall } from '../../call/prepare';
import { settle } from '../../call/settle';
import { SourceFiles } from '../../catalog/sources/source-files';
import { keepsStream } from '../../process/capture';
import { endingOf, type StreamName } from '../../process/running';
import type { PlannedCall } from '../plan-flow';
import type { Stamp } from './stamps';

const MOST_BYTES = 16 * 1024 * 1024;

export interface Recording {
  exitCode: number;
  isConfined: boolean;
  /** Absent when it went straight to a terminal, was too long, or held a secret. The streams are in base64. */
  output?: Record<StreamName, string> & { data?: Json; prints?: Prints };
}

/** Where a handler's own prints went. In axf's thread they are not seen. */
type Prints = 'unseen' | 'captured' | 'relayed';

/** The recordings of one call with `inputs`, as they are made or as they are played back. */
export interface Tape {
  isReplay: boolean;
  recordings: Map<PlannedCall, Recording>;
  hasFailure?: boolean;
  /** The state in which each step with `inputs` was left, for the stamp. */
  steps: Stamp['steps'];
  /** The tape of a flow around it, which records too. */
  outer: Tape | undefined;
}

export function addToTapes(
  tape: Tape | undefined,
  call: PlannedCall,
  recording: Recording | undefined,
): void {
  for (let one = tape; one; one = one.outer) {
    if (recording) one.recordings.set(call, recording);
    else one.hasFailure = true;
  }
}

function printsOf({ work }: PreparedCall, options: InvokeOptions): Prints | undefined {
  if (work.kind !== 'module') return undefined;
  return options.redirected?.() ? 'relayed' : options.isolatesHandlers ? 'captured' : 'unseen';
}

/** Why a recording cannot stand in for this call, if it cannot. A terminal is not shown old output. */
export function misfitOf(
  { isConfined, output }: Recording,
  prepared: PreparedCall,
  options: InvokeOptions,
  isNamed: boolean,
): string | undefined {
  if (prepared.confinement && !isConfined) return 'it last ran unconfined';
  const isUnwanted =
    options.inheritStdio && !isNamed && prepared.work.kind === 'process' && !options.redirected?.();
  if (isUnwanted) return undefined;
  const prints = printsOf(prepared, options);
  const size = output
    ? Buffer.byteLength(output.stdout, 'base64') + Buffer.byteLength(output.stderr, 'base64')
    : Infinity;
  const fits =
    output &&
    size <= (options.maxOutputBytes ?? MOST_BYTES) &&
    (prints === 'unseen' || prints === output.prints);
  return fits ? undefined : 'its output is wanted, and none is stored';
}

/** Follows one command that runs with these options. */
export function recorder(
  prepared: PreparedCall,
  options: InvokeOptions,
): { onBytes: NonNullable<InvokeOptions['onBytes']>; finish(outcome: Success): Recording } {
  const chunks = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
  let size = 0;
  return {
    onBytes(stream, bytes) {
      size += bytes.length;
      if (size <= MOST_BYTES) chunks[stream].push(bytes);
    },
    finish({ exitCode, data, truncated }) {
      const recording = { exitCode, isConfined: prepared.confinement !== undefined };
      const isProcess = prepared.work.kind === 'process';
      const json = isProcess ? '' : (JSON.stringify(data) ?? '');
      if (
        (isProcess && options.inheritStdio) ||
        size + json.length > MOST_BYTES ||
        (truncated && !options.keepsTail)
      )
        return recording;
      const [stdout, stderr] = [Buffer.concat(chunks.stdout), Buffer.concat(chunks.stderr)];
      if (holdsSecret([stdout, stderr, Buffer.from(json)], prepared)) return recording;
      const streams = { stdout: stdout.toString('base64'), stderr: stderr.toString('base64') };
      return {
        ...recording,
        output: {
          ...streams,
          ...(!isProcess && {
            data: JSON.parse(json || 'null'),
            prints: printsOf(prepared, options),
          }),
        },
      };
    },
  };
}

/** A recording stays on disk, so variables that only look secret count too, as they do over MCP. */
function holdsSecret(
  outputs: Buffer[],
  { work, context: { host, mask, secretEnv } }: PreparedCall,
): boolean {
  if (outputs.every(({ length }) => length === 0)) return false;
  try {
    const listed = secretEnv ?? new SourceFiles(host.projectRoot).settings().secretEnv ?? [];
    const guessed = [host.env, work.kind === 'process' ? work.launch.env : {}].flatMap((env) =>
      secretsInEnvironment(env, listed, host.platform),
    );
    const all = new Mask().add([...mask.secrets, ...guessed]);
    const { stripVTControlCharacters } = process.getBuiltinModule('node:util');
    return (
      !all.isEmpty &&
      outputs
        .map(String)
        .flatMap((text) => [text, stripVTControlCharacters(text)])
        .some((text) => all.text(text) !== text)
    );
  } catch {
    // The workspace file, which lists the secrets, has become unreadable.
    return true;
  }
}

/** Gives the caller the events, streams and result that the command gave when it was recorded. */
export async function replay(
  prepared: PreparedCall,
  { exitCode, output }: Recording,
  isAtTerminal: boolean,
): Promise<Outcome> {
  const { options, context, work } = prepared;
  const bytesOf = (name: StreamName): Buffer => Buffer.from(output?.[name] ?? '', 'base64');
  const streams = { stdout: bytesOf('stdout'), stderr: bytesOf('stderr') };
  options.onEvent?.({ type: 'started', isConfined: prepared.confinement !== undefined });
  // On the command line, only a pipe or a file needs the old output, and only its stdout.
  const shown: StreamName[] = !isAtTerminal
    ? ['stdout', 'stderr']
    : options.redirected?.()
      ? ['stdout']
      : [];
  for (const name of shown.filter((one) => streams[one].length > 0)) {
    const outlet = options.streams?.[name];
    if (outlet) await new Promise((done) => outlet.stream.write(streams[name], done));
    if (!options.wantsOutput) continue;
    const follower = followOutput(context.mask, (stream, text) =>
      options.onEvent?.({ type: 'output', stream, text }),
    );
    follower.push(name, streams[name]);
    follower.end();
  }
  return settle(
    prepared,
    endingOf({
      exitCode,
      stdout: streams.stdout,
      stderr:
        keepsStream(options, 'stderr') && (work.kind === 'process' || options.isolatesHandlers)
          ? `${streams.stderr}`
          : '',
      returned: work.kind === 'process' ? undefined : { data: output?.data },
      isStdoutKept: keepsStream(options, 'stdout'),
      isReplayed: true,
    }),
  );
}
