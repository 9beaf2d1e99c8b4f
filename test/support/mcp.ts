// The real MCP clients, connected over stdio to the built server.
import { createInterface } from 'node:readline';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as OldClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as OldTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import {
  ElicitRequestSchema,
  ToolListChangedNotificationSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { HAS_SANDBOX } from './has-sandbox';
import { AXF, cleanEnvironment, start, until } from './rig';

/** The 1.x SDK; the 2.x SDK with the older handshake; the 2.x SDK on the stateless revision. */
export const CLIENTS = ['1.x', '2.x', '2026-07-28'];
export const JOB_TOOLS = ['job_output', 'job_stop'];
export const APPROVE = { action: 'accept', content: { confirm: true } };

/**
 * Runs `body` with a connected client. `answer` stands for the person; without it the client has
 * no elicitation. `session.received` holds every message from the server.
 */
export async function withServer(project, options, body) {
  const { client: kind = '2026-07-28', args = [], env = {}, answer, launch } = options;
  const isOld = kind === '1.x';
  const transport = new (isOld ? OldTransport : StdioClientTransport)({
    command: process.execPath,
    args: [AXF, 'mcp', ...args],
    cwd: project.root,
    env: cleanEnvironment(env),
    stderr: 'pipe',
    ...launch,
  });
  const client = new (isOld ? OldClient : Client)(
    { name: 'test', version: '1' },
    {
      capabilities: answer ? { elicitation: {} } : {},
      ...(kind === '2026-07-28' && { versionNegotiation: { mode: { pin: kind } } }),
    },
  );
  const session = {
    client,
    received: [],
    questions: [],
    errors: [],
    log: '',
    changes: 0,
    tools: async () => (await client.listTools()).tools,
    /** Without the two job tools, which every list has. */
    names: async () =>
      (await session.tools()).map(({ name }) => name).filter((name) => !JOB_TOOLS.includes(name)),
    async call(name, input = {}, callOptions = {}) {
      const params = { name, arguments: input };
      const result = await (isOld
        ? client.callTool(params, undefined, callOptions)
        : client.callTool(params, callOptions));
      const outcome = result.structuredContent;
      return { ...result, outcome, text: result.content[0].text, code: outcome?.error?.code };
    },
  };
  transport.stderr.on('data', (text) => {
    session.log += HAS_SANDBOX
      ? text
      : `${text}`.replace(/^warning: this host has no sandbox.*\n/, '');
  });
  if (answer) {
    client.setRequestHandler(isOld ? ElicitRequestSchema : 'elicitation/create', ({ params }) => {
      session.questions.push(params.message);
      return answer(params);
    });
  }
  client.setNotificationHandler(
    isOld ? ToolListChangedNotificationSchema : 'notifications/tools/list_changed',
    () => void session.changes++,
  );
  await client.connect(transport);
  client.onerror = (error) => session.errors.push(error);
  const deliver = transport.onmessage;
  transport.onmessage = (message, extra) => {
    session.received.push(message);
    deliver(message, extra);
  };
  try {
    return await body(session);
  } finally {
    await client.close();
  }
}

/** The server on bare pipes and the 2026-07-28 revision, for what a well-made client never sends. */
export function rawServer(project, args = [], env = {}) {
  const running = start(process.execPath, [AXF, 'mcp', ...args], {
    cwd: project.root,
    env,
    input: null,
  });
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientInfo': { name: 'test', version: '1' },
    'io.modelcontextprotocol/clientCapabilities': { elicitation: { form: {} } },
  };
  let lastId = 0;
  const send = (params) => {
    const request = {
      jsonrpc: '2.0',
      id: ++lastId,
      method: 'tools/call',
      params: { ...params, _meta },
    };
    running.child.stdin.write(`${JSON.stringify(request)}\n`);
    return lastId;
  };
  const replies = new Map();
  createInterface({ input: running.child.stdout }).on('line', (line) => {
    const message = JSON.parse(line);
    replies.set(message.id, message);
  });
  const replyTo = (id) => replies.get(id);
  const call = async (params) => {
    const id = send(params);
    await until(() => replyTo(id), 'a reply');
    return replyTo(id).result;
  };
  return { running, send, call };
}
