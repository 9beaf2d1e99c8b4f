// Recall of axf's search: `tsx scripts/bench/recall.ts data.json`, after `npm run build`.
// Each tool becomes a manifest, the project is built, and each query goes to `axf mcp`.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { kebabCase } from '../../runtime/base/text';

interface Data {
  /** `parameters` maps each name to its description. */
  tools: { name: string; description: string; parameters: Record<string, string> }[];
  queries: { query: string; tool: string }[];
}

const AXF = resolve(__dirname, '../../dist/axf.cjs');

/** Returns the ID of each tool. Names that differ only in case or punctuation get a number. */
function writeProject(root: string, { tools }: Data): Map<string, string> {
  const ids = new Map<string, string>();
  const taken = new Set<string>();
  mkdirSync(join(root, 'manifests'));
  writeFileSync(join(root, 'axf.workspace.json'), '{}');
  for (const [index, { name, description, parameters }] of tools.entries()) {
    const plain = `workspace.${kebabCase(name.replace(/[^A-Za-z\d]+/g, '-'))}`;
    const id = taken.has(plain.replaceAll('-', '')) ? `${plain}-${index}` : plain;
    taken.add(id.replaceAll('-', ''));
    ids.set(name, id);
    const names = Object.keys(parameters);
    const properties = names.map((one) => [one, { type: 'string', description: parameters[one] }]);
    const manifest = {
      id,
      summary: description,
      executionTarget: { command: 'true' },
      sideEffects: 'read',
      lifecycleState: 'active',
      argsSchema: { type: 'object', properties: Object.fromEntries(properties) },
      argMap: Object.fromEntries(names.map((one, at) => [one, `--argument-${at}`])),
    };
    writeFileSync(join(root, 'manifests', `${index}.json`), JSON.stringify(manifest));
  }
  return ids;
}

/** For each query, the place of the right tool among the first five results, or -1. */
async function findPlaces(root: string, data: Data): Promise<number[]> {
  const ids = writeProject(root, data);
  execFileSync(process.execPath, [AXF, 'build'], { cwd: root, stdio: ['ignore', 2, 2] });
  const client = new Client({ name: 'recall', version: '1' });
  const args = [AXF, 'mcp', '--tools', 'router'];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd: root }));
  const places: number[] = [];
  for (const { query, tool } of data.queries) {
    const { content } = await client.callTool({ name: 'search', arguments: { query, limit: 5 } });
    const lines = content[0]?.type === 'text' ? content[0].text.split('\n') : [];
    places.push(lines.findIndex((line) => line.startsWith(`${ids.get(tool)}(`)));
  }
  await client.close();
  return places;
}

function recall(places: number[], depth: number): string {
  const hits = places.filter((place) => place >= 0 && place < depth).length;
  return `${((100 * hits) / places.length).toFixed(1)}% (${hits} of ${places.length})`;
}

async function main(file: string | undefined): Promise<void> {
  if (file === undefined) {
    console.error('usage: tsx scripts/bench/recall.ts <data.json>');
    process.exit(2);
  }
  const root = mkdtempSync(join(tmpdir(), 'axf-recall-'));
  try {
    const places = await findPlaces(root, JSON.parse(readFileSync(file, 'utf8')));
    const half = places.length >> 1;
    console.log(`recall@1 ${recall(places, 1)}`);
    console.log(`recall@5 ${recall(places, 5)}`);
    console.log(`  first half ${recall(places.slice(0, half), 5)}`);
    console.log(`  second half ${recall(places.slice(half), 5)}`);
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}

main(process.argv[2]);
