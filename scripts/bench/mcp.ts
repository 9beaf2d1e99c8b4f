import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { ENVIRONMENT, isInstalled, race, report, type Work } from './measure';
import { AXF, floor, peersOf, projectOf } from './projects';

interface Session {
  request(method: string, params: object): Promise<void>;
  close(): Promise<unknown>;
}

/** The handshake of the 2025 revisions, which both servers speak, with no client library's cost. */
export async function connect(cwd: string, file: string, args: string[]): Promise<Session> {
  const server = spawn(file, args, { cwd, env: ENVIRONMENT, stdio: ['pipe', 'pipe', 'ignore'] });
  const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  const send = (message: object): unknown =>
    server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  let id = 0;
  const request = async (method: string, params: object): Promise<void> => {
    send({ id: ++id, method, params });
    for (;;) {
      const { value = '' } = await lines.next();
      const answer = JSON.parse(value);
      if (answer.error || answer.result?.isError) throw new Error(value);
      if (answer.id === id) return;
    }
  };
  await request('initialize', {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'bench', version: '1' },
  });
  send({ method: 'notifications/initialized' });
  return { request, close: () => Promise.all([once(server, 'close'), server.stdin.end()]) };
}

export async function benchMcp(): Promise<void> {
  for (const size of [10, 1000]) {
    const { label, root, call } = projectOf(size);
    const peers = peersOf(size);
    const servers = {
      axf: {
        open: () => connect(root, process.execPath, [AXF, 'mcp']),
        call:
          size <= 40
            ? { name: call.join('_'), arguments: { name: 'x' } }
            : { name: 'run', arguments: { id: call.join('.'), args: { name: 'x' } } },
      },
      ...(isInstalled('mise') && {
        mise: {
          open: () => connect(peers, 'mise', ['mcp']),
          call: { name: 'run_task', arguments: { task: 't5' } },
        },
      }),
    };
    const connecting: Record<string, Work> = {};
    const calling: Record<string, Work> = {};
    const sessions: Session[] = [];
    for (const [name, server] of Object.entries(servers)) {
      connecting[`${name} connect`] = async () => {
        const start = performance.now();
        const fresh = await server.open();
        const elapsed = performance.now() - start;
        await fresh.close();
        return elapsed;
      };
      const session = await server.open();
      sessions.push(session);
      calling[`${name} call`] = () => session.request('tools/call', server.call);
    }
    const medians = {
      ...(await race(21, connecting)),
      ...(await race(101, calling)),
      ...(await race(21, { floor })),
    };
    await Promise.all(sessions.map((session) => session.close()));
    report(`MCP, ${label}`, medians, 'axf connect', 'mise connect', { atMost: 1.5 });
    report(`MCP, ${label}`, medians, 'axf call', 'floor', { atMost: 0.1 });
    report(`MCP, ${label}`, medians, 'mise call', 'axf call', { atLeast: 3 });
  }
}
