import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { JsonObject } from '../../runtime/base/api';
import { command, ENVIRONMENT, type Work } from './measure';

export const REPOSITORY = resolve(__dirname, '../..');
export const AXF = join(REPOSITORY, 'dist/axf.cjs');

/** How capabilities are spread over files. */
export type Layout =
  'modules of 50' | 'one module' | 'one-entry modules' | 'mounts' | 'real schemas';

export interface BenchProject {
  label: string;
  root: string;
  /** The words that run a capability from the middle of the catalog. */
  call: string[];
  schemas: JsonObject[];
  axf(...words: string[]): Work;
}

const scratch = mkdtempSync(join(tmpdir(), 'axf-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
Object.assign(ENVIRONMENT, {
  MISE_TRUSTED_CONFIG_PATHS: scratch,
  TMPDIR: scratch,
  XDG_STATE_HOME: scratch,
});

export function folderFor(name: string): string {
  return join(scratch, name);
}

export function writeFiles(root: string, files: Record<string, unknown>): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(
      join(root, name),
      typeof content === 'string' ? content : JSON.stringify(content, null, 2),
    );
  }
}

writeFiles(scratch, {
  'floor.cjs': "require('node:child_process').spawn('/bin/true', { stdio: 'inherit' });",
});
mkdirSync(join(scratch, 'node_modules'));
symlinkSync(REPOSITORY, join(scratch, 'node_modules/axf-compiler'));
symlinkSync(join(REPOSITORY, 'node_modules/execa'), join(scratch, 'node_modules/execa'));

/** A CommonJS script that only spawns /bin/true. */
export const floor = command(scratch, process.execPath, 'floor.cjs');

const WORDS =
  'build test lint deploy clean format migrate seed publish audit backup restore sync watch serve'.split(
    ' ',
  );
const NOUNS =
  'database frontend images packages docs cluster cache assets schema logs secrets'.split(' ');

/** No two are the same, so that no cache can skip one. */
function distinctSchema(index: number): JsonObject {
  const properties: JsonObject = {
    name: { type: 'string', minLength: 1, description: `What to ${WORDS[index % 15]}` },
    count: { type: 'integer', minimum: 0, maximum: 100 + index },
    mode: { enum: ['fast', 'slow', `mode${index}`] },
    [`tags${index}`]: { type: 'array', items: { type: 'string' } },
  };
  return { type: 'object', properties, required: ['name'] };
}

let realSchemas: JsonObject[] = [];

/** `file` holds a list of tools, each with an `inputSchema`. */
export function useRealSchemas(file: string): void {
  realSchemas = JSON.parse(readFileSync(file, 'utf8')).map((tool: JsonObject) => tool.inputSchema);
}

export function hasRealSchemas(): boolean {
  return realSchemas.length > 0;
}

function realSchema(index: number): JsonObject {
  const real = realSchemas[index % realSchemas.length] as JsonObject;
  const properties = {
    ...(real.properties as JsonObject),
    name: { type: 'string' },
    [`extra${index}`]: { type: 'string' },
  };
  return { ...real, properties, required: ['name'] };
}

const made = new Map<string, BenchProject>();

/** A built project whose capabilities all run `true`. */
export function projectOf(size: number, layout: Layout = 'modules of 50'): BenchProject {
  const label = `${size.toLocaleString('en')}, ${layout}`;
  const known = made.get(label);
  if (known) return known;
  const root = join(scratch, `p${made.size}`);
  const declared = layout === 'mounts' ? size / 2 : size;
  const perModule = {
    'one module': size,
    'one-entry modules': 1,
    'real schemas': 10,
    mounts: 5,
    'modules of 50': 50,
  }[layout];
  const schemas = Array.from({ length: declared }, (_, index) =>
    (layout === 'real schemas' ? realSchema : distinctSchema)(index),
  );
  const files: Record<string, unknown> = { 'axf.workspace.json': {} };
  for (let module = 0; module * perModule < declared; module++) {
    const entries = schemas
      .slice(module * perModule, (module + 1) * perModule)
      .map((argsSchema, offset) => {
        const index = module * perModule + offset;
        return [
          `c${offset}`,
          { summary: `${WORDS[index % 15]} the ${NOUNS[index % 11]} of part ${index}`, argsSchema },
        ] as const;
      });
    const shared = {
      executionTarget: { command: 'true' },
      sideEffects: 'none',
      lifecycleState: 'active',
    };
    files[`manifests/m${module}.module.json`] = {
      module: `workspace.m${module}`,
      shared,
      capabilities: Object.fromEntries(entries),
    };
    if (layout !== 'mounts') continue;
    const mount = {
      source: `workspace.m${module}`,
      capabilities: entries.map(([name]) => name),
      defaults: { count: 1 },
    };
    files[`manifests/t${module}.mount.json`] = {
      toolspace: `t${module}`,
      moduleMounts: { m: mount },
    };
  }
  writeFiles(root, files);
  const middle = Math.floor(declared / perModule / 2);
  const call = layout === 'mounts' ? [`t${middle}`, 'm', 'c0'] : [`m${middle}`, 'c0'];
  const project = {
    label,
    root,
    call,
    schemas,
    axf: (...words: string[]) => command(root, process.execPath, AXF, ...words),
  };
  project.axf('build')();
  made.set(label, project);
  return project;
}

/** A folder with the same number of no-op tasks for each peer. */
export function peersOf(size: number): string {
  const root = join(scratch, `peers${size}`);
  const names = Array.from({ length: size }, (_, index) => `t${index}`);
  writeFiles(root, {
    'package.json': { scripts: Object.fromEntries(names.map((name) => [name, 'true'])) },
    justfile: names.map((name) => `${name}:\n  @true\n`).join(''),
    'Taskfile.yml': `version: '3'\ntasks:\n${names.map((name) => `  ${name}:\n    cmds: ['/bin/true']\n`).join('')}`,
    'mise.toml': `[settings]\nexperimental = true\n${names.map((name) => `[tasks.${name}]\nrun = "true"\n`).join('')}`,
  });
  return root;
}
