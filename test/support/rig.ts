// Tests write a small project inline, run the built CLI in it, and assert what is printed.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';
import { suite } from 'uvu';

export { assert };
export const REPOSITORY = resolve(__dirname, '../..');
export const AXF = join(REPOSITORY, 'dist/axf.cjs');
export const IS_WINDOWS = process.platform === 'win32';

/** test/run.ts runs some files a second time, with every `manifest` confined to its project. */
const IS_CONFINED = process.env.AXF_TEST_CONFINED === '1';

const tests = suite(relative(REPOSITORY, process.argv[1] ?? ''));
const cleanUps = [];
// uvu runs nothing unless it is told to, and waits for ever.
setImmediate(() => tests.run());
// A test that fails may leave a server running, which would keep this process alive.
tests.after(() => void setTimeout(process.exit, 5000).unref());
process.on('exit', () => {
  for (const cleanUp of cleanUps.reverse()) cleanUp();
});

/** `skip` is for what this host cannot do, such as POSIX signals on Windows. */
export function test(name, body, { skip = false, timeoutMs = 120_000 } = {}) {
  (skip ? tests.skip : tests)(name, async () => {
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise((_, reject) => {
      timer = setTimeout(() => reject(new Error(`timed out after ${timeoutMs} ms`)), timeoutMs);
    });
    await Promise.race([Promise.resolve().then(body), late]).finally(() => clearTimeout(timer));
  });
}

export function posixTest(name, body, options = {}) {
  test(name, body, { skip: IS_WINDOWS, ...options });
}

/** Makes its value on first use, so that several tests can share one built project. */
export function once(make) {
  let made: unknown;
  return () => {
    made ??= make();
    return made as ReturnType<typeof make>;
  };
}

export function scratchFolder() {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'axf-test-')));
  cleanUps.push(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

/** Takes what axf keeps outside a project, so that the suite leaves nothing in the user's folders. */
const ownFolder = once(scratchFolder);

export function cleanEnvironment(extra = {}) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(AXF_|npm_|GIT_|GITHUB_|NODE_OPTIONS|FORCE_COLOR)/i.test(name),
  );
  return {
    ...Object.fromEntries(inherited),
    TMPDIR: ownFolder(),
    XDG_STATE_HOME: ownFolder(),
    ...extra,
  };
}

/** Starts a process. The promise also has `child`, and `output`, which fills as it runs. */
export function start(command, args, { cwd = REPOSITORY, env = {}, input = '', ...options } = {}) {
  const child = spawn(command, args, { cwd, env: cleanEnvironment(env), ...options });
  cleanUps.push(() => child.kill('SIGKILL'));
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name]?.setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  if (input !== null) child.stdin?.on('error', () => {}).end(input);
  const done = new Promise((resolve, reject) => {
    child.on('error', reject).on('close', (code, signal) => resolve({ code, signal, ...output }));
  });
  return Object.assign(done, { child, output });
}

export async function succeeded(running) {
  const result = await running;
  assert.equal(result.code, 0, `exit ${result.code}\n${result.stdout}\n${result.stderr}`);
  return result;
}

export async function until(condition, what = 'a condition') {
  for (const deadline = Date.now() + 30_000; !(await condition());) {
    assert.ok(Date.now() < deadline, `gave up waiting for ${what}`);
    await new Promise((resume) => setTimeout(resume, 20));
  }
}

/** An active, read-only capability that prints its arguments as JSON. */
export function manifest(id, fields = {}) {
  return {
    id,
    summary: `Summary of ${id}`,
    executionTarget: nodeScript('console.log(JSON.stringify(process.argv.slice(1)))'),
    sideEffects: 'read',
    lifecycleState: 'active',
    ...(IS_CONFINED && { sideEffects: 'write', writes: ['.'] }),
    ...fields,
  };
}

export function nodeScript(code, extra = {}) {
  return { command: 'node', args: ['-e', code, '--'], ...extra };
}

export function argsSchema(properties, required = []) {
  return { type: 'object', properties, ...(required.length > 0 && { required }) };
}

/** One file under manifests/ for each. */
export function manifests(...list) {
  return Object.fromEntries(list.map((one) => [`manifests/${one.id}.json`, one]));
}

export class Project {
  root: string;

  /** A file's content is text, bytes or a JSON value; null leaves it out. The root is marked. */
  constructor(files = {}, root = scratchFolder()) {
    this.root = root;
    this.write({ 'axf.workspace.json': {}, ...files });
  }

  path(name) {
    return join(this.root, name);
  }

  write(files) {
    for (const [name, content] of Object.entries(files)) {
      if (content === null) {
        rmSync(this.path(name), { recursive: true, force: true });
        continue;
      }
      mkdirSync(dirname(this.path(name)), { recursive: true });
      const isRaw = typeof content === 'string' || content instanceof Uint8Array;
      const mode = `${content}`.startsWith('#!') ? 0o755 : 0o644;
      writeFileSync(this.path(name), isRaw ? content : `${JSON.stringify(content, null, 2)}\n`, {
        mode,
      });
    }
    return this;
  }

  read(name) {
    return readFileSync(this.path(name), 'utf8');
  }

  has(name) {
    return existsSync(this.path(name));
  }

  /** Every file below a folder, with its text. */
  snapshot(folder = 'generated') {
    const files = readdirSync(this.path(folder), { recursive: true, withFileTypes: true }).filter(
      (entry) => entry.isFile(),
    );
    const names = files.map((entry) =>
      relative(this.root, join(entry.parentPath, entry.name)).replaceAll('\\', '/'),
    );
    return Object.fromEntries(names.sort().map((name) => [name, this.read(name)]));
  }

  /** `words` is a list, or a line that is split at spaces. */
  axf(words, options = {}) {
    return start(process.execPath, [AXF, ...wordsOf(words)], { cwd: this.root, ...options });
  }

  /** Adds --json, and returns the one document with the exit code as `exit`. */
  async json(words, options = {}) {
    const [command, ...rest] = wordsOf(words);
    const { code, stdout, stderr } = await this.axf([command, '--json', ...rest], options);
    assert.ok(stdout.startsWith('{'), `no JSON on stdout (exit ${code})\n${stdout}\n${stderr}`);
    return Object.defineProperty(JSON.parse(stdout), 'exit', { value: code });
  }

  async build() {
    await succeeded(this.axf('build'));
    return this;
  }

  /** Makes `axf-compiler` importable here, as an install would. */
  link() {
    if (!this.has('node_modules/axf-compiler')) {
      mkdirSync(this.path('node_modules'), { recursive: true });
      symlinkSync(REPOSITORY, this.path('node_modules/axf-compiler'), 'junction');
    }
    return this;
  }

  /** Runs an ES module that has the wrappers' exports and `assert` in scope. */
  script(code, options = {}) {
    const name = `script-${scriptCount++}.mjs`;
    const imports =
      "import assert from 'node:assert/strict';\nimport { capabilities, byId, createCapabilities, CapabilityError } from './generated/index.mjs';";
    this.link().write({ [name]: `${imports}\n${code}` });
    return start(process.execPath, [name], { cwd: this.root, ...options });
  }

  /** Runs `tsc --strict` on one file and all that it imports, declarations included. */
  typeCheck(code) {
    const compilerOptions = {
      strict: true,
      noEmit: true,
      module: 'nodenext',
      target: 'es2022',
      types: [],
    };
    this.link().write({
      'check.mts': code,
      'tsconfig.json': { compilerOptions, files: ['check.mts'] },
    });
    return start(process.execPath, [join(REPOSITORY, 'node_modules/typescript/bin/tsc')], {
      cwd: this.root,
    });
  }

  git(...words) {
    const settings = [
      'user.name=test',
      'user.email=test@example.com',
      'commit.gpgsign=false',
      'core.autocrlf=false',
    ];
    return succeeded(
      start('git', [...settings.flatMap((setting) => ['-c', setting]), ...words], {
        cwd: this.root,
      }),
    );
  }
}

let scriptCount = 0;

function wordsOf(words) {
  return typeof words === 'string' ? words.split(' ').filter(Boolean) : words;
}

export function built(files) {
  return new Project(files).build();
}
