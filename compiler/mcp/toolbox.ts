import type { ListToolsResult, Tool } from '@modelcontextprotocol/server';
import { ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server';
import type { JsonObject } from '../../runtime/base/api';
import { messageOf, toFailure } from '../../runtime/base/errors';
import type { Environment, Host } from '../../runtime/base/host';
import { own } from '../../runtime/base/json-value';
import { hostOf } from '../catalog/find-project';
import { CallRecord } from '../history/call-record';
import { callCapability, type ToolContext, type ToolResult } from './call';
import { directTool } from './direct-tools';
import { AGENT_HINTS } from './hints';
import { JobList, type JobToolNames } from './jobs/job-list';
import { JOB_OUTPUT, JOB_STOP } from './jobs/job-tools';
import { type Mode, modeFor } from './mode';
import { latestOffer, type Offer } from './offer';
import { callOwnTool, type Input, type OwnTool, ownTool } from './own-tools';
import { resultOf } from './results/result';
import { ROUTER_TOOLS } from './router-tools';
import type { ServerSettings } from './server';

/** A message over 10 MiB would close the connection. */
const PAGE_SIZE = 1000;

export interface Caller extends Pick<ToolContext, 'request' | 'canAsk'> {
  name: string | undefined;
}

/** The tools of one connection, which follow the catalog as it is rebuilt. */
export class Toolbox {
  /** The list lacks a stale capability. Undoing its edit brings it back without a build, so the server keeps looking. */
  leavesOutStale = false;
  readonly #offer: () => Offer;
  readonly #host: Host;
  readonly #jobs = new JobList(() => this.#jobToolNames());
  /** Chosen once, so that no rebuild takes away the tools that a client knows. */
  #chosenMode: Mode | undefined;
  #listed: Map<string, Tool> | undefined;
  #announced: string | undefined;

  constructor(
    private readonly settings: ServerSettings,
    private readonly closing: AbortSignal,
  ) {
    this.#offer = latestOffer(settings.project.built, settings.fence);
    // Each read of `process.env` is a native call, and every launch would read all of it.
    this.#host = { ...hostOf(settings.project), env: withoutPlaceholders(process.env) };
  }

  list(cursor: string | undefined): ListToolsResult {
    const all = this.#tools();
    const start = Number(cursor ?? 0);
    const isOwnCursor =
      cursor === `${start}` && start > 0 && start % PAGE_SIZE === 0 && start < all.length;
    if (cursor !== undefined && !isOwnCursor)
      throw new ProtocolError(
        ProtocolErrorCode.InvalidParams,
        'the cursor is not one that this server gave',
      );
    this.#listed = new Map(all.map((tool) => [tool.name, tool]));
    if (this.leavesOutStale)
      warn('capabilities whose manifests have changed are left out until `axf build` has run');
    const end = start + PAGE_SIZE;
    return { tools: all.slice(start, end), ...(end < all.length && { nextCursor: `${end}` }) };
  }

  /** Whether the tools differ from what the client last heard. One that has not listed them hears of every build. */
  hasNews(): boolean {
    if (!this.#listed) return this.settings.tools !== 'router';
    const tools = JSON.stringify(this.#tools());
    const isNews =
      tools !== JSON.stringify([...this.#listed.values()]) && tools !== this.#announced;
    this.#announced = tools;
    return isNews;
  }

  /** It rejects only when there is no such tool. */
  async call(name: string, input: Input, { name: client, ...caller }: Caller): Promise<ToolResult> {
    const jobs = this.#jobs;
    const record = new CallRecord(
      this.settings.project.built,
      this.#host,
      { via: 'mcp', client },
      warn,
    );
    record.describeUnknown(name, input);
    const latest = this.#offer;
    let offer: Offer | undefined;
    const context: ToolContext = {
      ...{ ...caller, jobs, record, host: this.#host, closing: this.closing },
      listedSchema: this.#listed?.get(name)?.outputSchema,
      // Jobs can be read and stopped without a catalog.
      get offer() {
        offer ??= latest();
        return offer;
      },
    };
    try {
      const tool = own(this.#ownTools(), name);
      if (tool) return await callOwnTool(name, tool, input, context);
      const capability = this.#mode() === 'direct' && context.offer.byToolName(name);
      if (capability) {
        const { rerun, ...args } = input;
        const isOption = rerun !== undefined && context.offer.takesRerun(capability);
        context.rerun = isOption && rerun === true;
        return await callCapability(capability, (isOption ? args : input) as JsonObject, context);
      }
    } catch (error) {
      const failure = toFailure(error, null, AGENT_HINTS);
      record.finish(failure);
      return resultOf(failure, { keep: (whole) => jobs.keep(whole, null, 'failed') });
    }
    record.finish({ ok: false, error: { code: 'unknown_capability' } });
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, `there is no tool \`${name}\``);
  }

  #mode(): Mode {
    this.#chosenMode ??=
      this.settings.tools ?? modeFor(this.#usableOffer(warn)?.capabilities.length);
    return this.#chosenMode;
  }

  #jobToolNames(): JobToolNames {
    const offer = this.#mode() === 'direct' ? this.#usableOffer() : undefined;
    const free = (name: string): string => (offer?.byToolName(name) ? free(`axf_${name}`) : name);
    return { output: free('job_output'), stop: free('job_stop') };
  }

  #ownTools(): Record<string, OwnTool> {
    const { output, stop } = this.#jobToolNames();
    return {
      ...(this.#mode() === 'router' && ROUTER_TOOLS),
      [output]: JOB_OUTPUT,
      [stop]: JOB_STOP,
    };
  }

  #tools(): Tool[] {
    const { ceiling } = this.settings.fence;
    const owns = Object.entries(this.#ownTools()).map(([name, tool]) =>
      ownTool(name, tool, ceiling),
    );
    if (this.#mode() === 'router') return owns;
    const offer = this.#usableOffer(warn);
    if (offer?.capabilities.length === 0)
      warn('no capability is offered: none is active, or the fence leaves all of them out');
    const fresh = offer?.fresh(offer.capabilities) ?? [];
    this.leavesOutStale = fresh.length < (offer?.capabilities.length ?? 0);
    // On the first page in any case, since some clients read no other.
    return fresh
      .map((one) => directTool(one, offer?.takesRerun(one) === true))
      .toSpliced(PAGE_SIZE - owns.length, 0, ...owns);
  }

  #usableOffer(onFailure?: (message: string) => void): Offer | undefined {
    try {
      return this.#offer();
    } catch (error) {
      onFailure?.(messageOf(error));
      return undefined;
    }
  }
}

/** A client that is told to pass on `$NAME` may leave just that text, when the variable is not set. */
function withoutPlaceholders(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name, value]) => value !== `$${name}`));
}

function warn(message: string): void {
  process.stderr.write(`warning: ${message}\n`);
}
