// One call to a capability as an agent makes it: confined, masked, and with the server's guards.
import type { CallToolResult } from '@modelcontextprotocol/server';
import type { JsonObject, Outcome } from '../../runtime/base/api';
import { CapabilityError } from '../../runtime/base/errors';
import { type CallContext, createContext } from '../../runtime/call/context';
import type { CallEvent, InvokeOptions } from '../../runtime/call/options';
import { type Capability, type Entry, sideEffectsAbove } from '../../runtime/catalog/capability';
import { invoke } from '../../runtime/flow/invoke';
import { entryTakingFile } from '../catalog/describe/command-text';
import { withoutRefusedNulls } from './absent-nulls';
import type { ToolContext } from './call';
import type { Confirmation } from './confirmation';
import { isFenced, isInFence } from './fence';
import { hintsForCall, withArgumentList } from './hints';
import { statusOf } from './jobs/job';
import type { Kept } from './results/cut';
import { hasLostNumbers, outputSchemaOf } from './results/output-schema';
import { readable } from './results/readable';
import { resultOf } from './results/result';

export class AgentCall {
  readonly entry: Entry;
  readonly args: JsonObject;
  readonly context: CallContext;
  readonly options: InvokeOptions;
  /** Gets the events too, while the request lasts. */
  onEvent: ((event: CallEvent) => void) | undefined;
  readonly #warnings: string[] = [];

  /** Throws when the capability is stale or gone, or this tool may not run it. */
  constructor(
    listed: Capability,
    given: JsonObject,
    private readonly tool: ToolContext,
    private readonly confirmation: Confirmation,
  ) {
    const { offer, host, canAsk, readOnly, record } = tool;
    const { entry, rest } = offer.open(listed);
    if (readOnly) refuseWrites(entry.capability);
    this.entry = entry;
    this.args = withoutRefusedNulls(entry, given);
    if (rest !== undefined && Object.hasOwn(this.args, rest)) {
      const message = `\`${rest}\` is passed on unchecked, so it cannot be given over MCP`;
      const { importedFrom } = entry.capability;
      const remedy = 'an author can declare an argument in its place';
      throw new CapabilityError(
        'invalid_args',
        message,
        importedFrom?.file.endsWith('package.json')
          ? `${remedy}: ${entryTakingFile(entry.capability.executionTarget)}`
          : remedy,
      );
    }
    this.context = createContext(host, {
      ceilings: [offer.fence.ceiling, readOnly ? 'read' : undefined],
      sandbox: { forReaders: true },
      secretEnv: offer.project.sources.settings().secretEnv ?? [],
    });
    record.describe(entry.capability, given, this.context.mask);
    this.options = {
      withoutTerminal: true,
      repairsText: true,
      wantsOutput: true,
      isolatesHandlers: true,
      rerun: tool.rerun,
      guardPath: (spellings) =>
        protectedPaths().whyProtected(
          spellings,
          { sideEffects: entry.capability.sideEffects, envFiles: offer.envFiles() },
          offer.project,
          host.executionRoot ?? host.cwd,
        ),
      ask: canAsk ? async (call) => confirmation.isApproved(call) : undefined,
      openEntry: (id) => offer.openStep(id, entry.capability),
      hidesStep: (step) => isFenced(offer.fence) && !isInFence(step, offer.fence),
      hints: hintsForCall(this.args, this.context.mask),
    };
  }

  /** Through the same `invoke` as the CLI and the wrappers. It never rejects. */
  async invoke(
    signal: AbortSignal,
    onEvent: (event: CallEvent) => void,
    more: Partial<InvokeOptions> = {},
  ): Promise<Outcome> {
    const { record, closing } = this.tool;
    const context = { ...this.context, signals: [signal, closing] };
    const outcome = await invoke(this.entry, this.args, context, {
      ...this.options,
      ...more,
      onEvent: (event) => {
        if (event.type === 'started') record.start(event.isConfined, 'elicitation');
        if (event.type === 'warning') this.#warnings.push(event.message);
        onEvent(event);
        this.onEvent?.(event);
      },
    });
    // A call that has only asked its question comes again.
    if (!this.confirmation.question) record.finish(outcome);
    return outcome;
  }

  /** `printed` is its output as it arrived. `inLog` says where a job has that already. */
  present(
    outcome: Outcome,
    printed: string | undefined,
    { room, inLog }: { room?: number; inLog?: Kept } = {},
  ): CallToolResult {
    const { capability } = this.entry;
    const { jobs, listedSchema } = this.tool;
    const isLines = capability.outputModes.includes('lines');
    const isText = !outcome.ok || typeof outcome.data === 'string' || isLines;
    const isPrinted = outcome.steps !== undefined || (capability.adapterType === 'cli' && isText);
    const isInLog =
      capability.adapterType === 'cli'
        ? isText
        : !outcome.ok || (isPrinted && printed !== undefined);
    const plain =
      outcome.ok && isLines && Array.isArray(outcome.data)
        ? { ...outcome, data: outcome.data.map(readable) }
        : outcome;
    return resultOf(withArgumentList(plain, capability), {
      keep: (whole) => (isInLog && inLog) || jobs.keep(whole, capability.id, statusOf(outcome)),
      room,
      warning: [...new Set(this.#warnings)].join('; '),
      mask: this.context.mask,
      transcript: isPrinted ? printed : undefined,
      // The client may hold the schema of an earlier build.
      fitsClient: (data, isMasked) =>
        listedSchema === undefined ||
        typeof data === 'string' ||
        (JSON.stringify(listedSchema) === JSON.stringify(outputSchemaOf(capability)) &&
          !(isMasked && outcome.ok && hasLostNumbers(outcome.data, data))),
    });
  }
}

// Loaded on use, with the libraries that match globs.
function protectedPaths(): typeof import('./protected-paths') {
  return require('./protected-paths');
}

function refuseWrites({ id, sideEffects }: Capability): void {
  if (!sideEffectsAbove(sideEffects, 'read')) return;
  const message = `\`${id}\` has side effects \`${sideEffects}\`, so it is not read-only`;
  throw new CapabilityError('policy_denied', message, 'call it through `run`');
}
