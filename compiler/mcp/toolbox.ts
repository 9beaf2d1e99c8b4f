import type { ListToolsResult, Tool } from '@modelcontextprotocol/server';
import { messageOf, toFailure } from '../../runtime/base/errors';
import type { Host } from '../../runtime/base/host';
import { hostOf } from '../catalog/find-project';
import { callCapability, type ToolContext, type ToolResult } from './call';
import { directTool } from './direct-tools';
import { AGENT_HINTS } from './hints';
import { catalogStamp, latestOffer, type Offer } from './offer';
import { resultOf } from './results';
import { callRouterTool, isRouterTool, routerTools } from './router-tools';
import type { ServerSettings } from './server';

const MOST_DIRECT_TOOLS = 40;
/** A message over 10 MiB would close the connection. */
const PAGE_SIZE = 1000;
const POLL_MS = 500;

type Mode = NonNullable<ServerSettings['tools']>;

/** The tools of one connection, which follow the catalog as it is rebuilt. */
export class Toolbox {
  readonly #offer: () => Offer;
  readonly #host: Host;
  /** As the client last listed them, so its calls work until it lists again. */
  #mode: Mode | undefined;
  #listed: Tool[] | undefined;
  /** A stale capability comes back when its edit is undone, with no build to show it. */
  #leavesOutStale = false;

  constructor(
    private readonly settings: ServerSettings,
    private readonly onChange: () => void,
  ) {
    this.#offer = latestOffer(settings.project.built, settings.fence);
    // Each read of `process.env` is a native call, and every launch would read all of it.
    this.#host = { ...hostOf(settings.project), env: { ...process.env } };
  }

  list(cursor: string | undefined): ListToolsResult {
    if (!this.#listed) this.#watch();
    this.#mode = this.#currentMode();
    this.#listed = this.#tools(this.#mode);
    if (this.#leavesOutStale)
      warn('capabilities whose manifests have changed are left out until `axf build` has run');
    const start = Number(cursor) || 0;
    const end = start + PAGE_SIZE;
    const tools = this.#listed.slice(start, end);
    return end < this.#listed.length ? { tools, nextCursor: `${end}` } : { tools };
  }

  /** Undefined when there is no such tool. */
  call(
    name: string,
    input: Record<string, unknown>,
    client: Pick<ToolContext, 'request' | 'canAsk'>,
  ): Promise<ToolResult> | undefined {
    const isRouter = (this.#mode ?? this.#currentMode()) === 'router';
    const refuse = (error: unknown): ToolResult => resultOf(toFailure(error, null, AGENT_HINTS));
    try {
      const context = { ...client, offer: this.#offer(), host: this.#host };
      if (isRouter)
        return isRouterTool(name) ? callRouterTool(name, input, context).catch(refuse) : undefined;
      const capability = context.offer.byToolName(name);
      return capability && callCapability(capability, input, context);
    } catch (error) {
      return Promise.resolve(refuse(error));
    }
  }

  /** Without a catalog it is the router, whose answers say what to do. */
  #currentMode(): Mode {
    if (this.settings.tools) return this.settings.tools;
    const count = this.#usableOffer()?.capabilities.length;
    return count !== undefined && count <= MOST_DIRECT_TOOLS ? 'direct' : 'router';
  }

  #tools(mode: Mode): Tool[] {
    if (mode === 'router') return routerTools(this.settings.fence.ceiling);
    const offer = this.#usableOffer();
    if (offer?.capabilities.length === 0)
      warn('no capability is offered: none is active, or the fence leaves all of them out');
    const fresh = offer?.fresh(offer.capabilities) ?? [];
    this.#leavesOutStale = fresh.length < (offer?.capabilities.length ?? 0);
    return fresh.map(directTool);
  }

  #usableOffer(): Offer | undefined {
    try {
      return this.#offer();
    } catch (error) {
      warn(messageOf(error));
      return undefined;
    }
  }

  /** Polls, since the file is replaced by a rename, and its folder may move or not exist yet. */
  #watch(): void {
    const { built } = this.settings.project;
    let seen = catalogStamp(built);
    let announced: string | undefined;
    setInterval(() => {
      const stamp = catalogStamp(built);
      if (stamp === seen && !this.#leavesOutStale) return;
      seen = stamp;
      const tools = JSON.stringify(this.#tools(this.#currentMode()));
      if (tools !== JSON.stringify(this.#listed) && tools !== announced) this.onChange();
      announced = tools;
    }, POLL_MS).unref();
  }
}

function warn(message: string): void {
  process.stderr.write(`warning: ${message}\n`);
}
