import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type ClientCapabilities,
  type Implementation,
  Server,
} from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { version } from '../../package.json';
import { exitCodeAfter } from '../../runtime/process/dying';
import { findSandbox } from '../../runtime/process/sandbox/find-sandbox';
import type { Project } from '../catalog/find-project';
import { hostOf } from '../catalog/find-project';
import { catalogStamp } from './catalog-stamp';
import type { Fence } from './fence';
import type { Mode } from './mode';
import { StdioTransport } from './stdio-transport';
import type { Toolbox } from './toolbox';

export interface ServerSettings {
  project: Project;
  fence: Fence;
  /** Absent to choose by the size of the catalog. */
  tools: Mode | undefined;
}

const POLL_MS = 500;

const INSTRUCTIONS =
  "These tools run the commands that this repository's team has declared, with checked " +
  'arguments. Prefer them to the same commands in a shell.';

/** Serves until stdin closes or a signal comes. Either ends every call and job. */
export function serve(settings: ServerSettings): void {
  const transport = new StdioTransport();
  const connection = serveStdio(() => createServer(settings, transport.closing), { transport });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => {
      process.exitCode = exitCodeAfter(signal);
      void connection.close();
    });
  }
  // A client that has closed the log must not end the server at its next warning.
  process.stderr.on('error', () => {});
  const sandbox = findSandbox(hostOf(settings.project));
  if (sandbox.kind === null)
    process.stderr.write(
      `warning: this host has no sandbox, so read-only tools are not held to their label: ${sandbox.reason}\n`,
    );
}

function createServer(settings: ServerSettings, closing: AbortSignal): Server {
  const server = new Server(
    { name: 'axf', version },
    {
      capabilities: { tools: { listChanged: true } },
      instructions: INSTRUCTIONS,
    },
  );
  // The handshake needs neither the catalog nor the runtime.
  let loaded: Toolbox | undefined;
  const toolbox = (): Toolbox => {
    loaded ??= new (require('./toolbox') as typeof import('./toolbox')).Toolbox(settings, closing);
    return loaded;
  };
  // Polls, since the file is replaced by a rename, and its folder may move or not exist yet.
  let seen = catalogStamp(settings.project.built);
  setInterval(() => {
    const stamp = catalogStamp(settings.project.built);
    if (stamp === seen && !loaded?.leavesOutStale) return;
    seen = stamp;
    if (toolbox().hasNews()) server.sendToolListChanged().catch(() => {});
  }, POLL_MS).unref();
  server.setRequestHandler('tools/list', ({ params }) => toolbox().list(params?.cursor));
  server.setRequestHandler('tools/call', ({ params }, { mcpReq }) => {
    // Since 2026-07-28 a client says who it is and what it can do with each request, and before that once.
    const envelope: Record<string, unknown> = mcpReq.envelope ?? {};
    const declared = envelope[CLIENT_CAPABILITIES_META_KEY] ?? server.getClientCapabilities();
    const info = envelope[CLIENT_INFO_META_KEY] ?? server.getClientVersion();
    return toolbox().call(params.name, params.arguments ?? {}, {
      request: mcpReq,
      canAsk: hasForms(declared as ClientCapabilities | undefined),
      name: (info as Implementation | undefined)?.name,
    });
  });
  return server;
}

/** A bare `elicitation: {}` dates from before there were modes, and means forms. */
function hasForms({ elicitation }: ClientCapabilities = {}): boolean {
  return elicitation !== undefined && (elicitation.form !== undefined || !elicitation.url);
}
