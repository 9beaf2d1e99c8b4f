// Flows of parallel steps: with nothing to do, with one file edited, and with steps that do nothing.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect } from './mcp';
import { command, isInstalled, type Medians, race, report, type Work } from './measure';
import { AXF, floor, folderFor, writeFiles } from './projects';
import { warmScript } from './wrappers';

const PEERS = {
  mise: ['mise', 'run', '--jobs', '2', 'all'],
  turbo: ['turbo', 'run', 'every', '--concurrency', '2'],
  task: ['task', '--concurrency', '2', 'all'],
  wireit: [process.execPath, '--run', 'all'],
} as const;

/** One task that runs `size` others, written for each runner. With files, each has its own as inputs. */
function project(size: number, filesEach: number): string {
  const root = folderFor(`skipping-${size}-${filesEach}`);
  const names = Array.from({ length: size }, (_, index) => `t${index}`);
  const each = (task: (globs: string[] | undefined) => unknown, prefix = ''): object =>
    Object.fromEntries(
      names.map((name) => [prefix + name, task(filesEach ? [`src/${name}/**/*`] : undefined)]),
    );
  const sources = names.flatMap((name) =>
    Array.from({ length: filesEach }, (_, index) => [
      `src/${name}/d${index % 10}/f${index}.ts`,
      `// ${name} ${index}\n`.repeat(100),
    ]),
  );
  writeFiles(root, {
    ...Object.fromEntries(sources),
    '.gitignore': '.turbo\n.wireit\n.task\n',
    'axf.workspace.json': {},
    'manifests/all.module.json': {
      module: 'workspace',
      shared: { summary: 'A task', sideEffects: 'read', lifecycleState: 'active' },
      capabilities: {
        ...each((inputs) => ({ run: '/bin/true', inputs })),
        all: { steps: [{ parallel: names }] },
      },
    },
    'call.mjs': "import { capabilities } from './generated/index.mjs';\nawait capabilities.all();",
    'Taskfile.yml': {
      version: '3',
      tasks: { ...each((sources) => ({ cmds: ['/bin/true'], sources })), all: { deps: names } },
    },
    'mise.toml': [
      `[tasks.all]\ndepends = ${JSON.stringify(names)}`,
      ...Object.entries(each((globs) => globs ?? [])).map(
        ([name, globs]) => `[tasks.${name}]\nrun = "/bin/true"\nsources = ${JSON.stringify(globs)}`,
      ),
    ].join('\n'),
    'turbo.json': {
      tasks: {
        ...each((inputs) => (inputs ? { inputs } : { cache: false })),
        every: { dependsOn: names, inputs: ['turbo.json'] },
      },
    },
    'package-lock.json': { lockfileVersion: 3, packages: {} },
    'package.json': {
      name: 'bench',
      packageManager: 'npm@11.0.0',
      scripts: { ...each(() => '/bin/true'), all: 'wireit' },
      wireit: {
        ...each((files) => ({ command: '/bin/true', files, output: [] }), 'w'),
        all: { dependencies: names.map((name) => `w${name}`) },
      },
    },
  });
  command(root, process.execPath, AXF, 'build')();
  // turbo takes the hashes of committed files from git.
  command(
    root,
    'sh',
    '-c',
    'git init && git add . && git -c user.name=bench -c user.email=bench@example.com commit -qm base',
  )();
  return root;
}

function contendersIn(root: string, peers: (keyof typeof PEERS)[]): Record<string, Work> {
  return {
    floor,
    run: command(root, process.execPath, AXF, 'run', '--jobs', '2', 'all'),
    'wrapper script': command(root, process.execPath, 'call.mjs'),
    ...Object.fromEntries(
      peers
        .filter(isInstalled)
        .map((peer) => [peer, command(root, PEERS[peer][0], ...PEERS[peer].slice(1))]),
    ),
  };
}

function withBestPeer(medians: Medians): Medians {
  const times = Object.keys(PEERS).flatMap((peer) => medians[peer] ?? []);
  return times.length > 0 ? { ...medians, 'the best peer': Math.min(...times) } : medians;
}

export async function benchSkipping(): Promise<void> {
  const peers = Object.keys(PEERS) as (keyof typeof PEERS)[];
  for (const [size, filesEach] of [
    [5, 100],
    [100, 100],
    [2, 20_000],
  ] as const) {
    const root = project(size, filesEach);
    const contenders = contendersIn(root, peers);
    // A file that is newer than the last look at it is read again.
    await sleep(2500);
    contenders.run?.();
    const server = await connect(root, process.execPath, [AXF, 'mcp', '--tools', 'router']);
    const script = warmScript(root, 'capabilities.all()');
    const medians = withBestPeer(
      await race(filesEach > 100 ? 5 : 15, {
        ...contenders,
        'running MCP server': () =>
          server.request('tools/call', { name: 'run', arguments: { id: 'all' } }),
        'running script': script.call,
      }),
    );
    await Promise.all([server.close(), script.close()]);
    const label = `${size} steps and ${(size * filesEach).toLocaleString('en')} files`;
    const upToDate = `${label}, up to date`;
    const hasTargets = size === 100;
    report(upToDate, medians, 'run', 'floor', hasTargets ? { atMost: 3.3 } : {});
    report(upToDate, medians, 'wrapper script', 'floor');
    for (const peer of peers)
      report(upToDate, medians, peer, 'run', hasTargets ? { atLeast: 1 } : {});
    for (const name of ['running MCP server', 'running script'])
      report(upToDate, medians, 'the best peer', name, hasTargets ? { atLeast: 2 } : {});

    const afterEdit = Object.entries(contenders).map(([name, work]): [string, Work] => [
      name,
      () => {
        appendFileSync(join(root, 'src/t0/d0/f0.ts'), '\n');
        return work();
      },
    ]);
    const edited = await race(filesEach > 100 ? 3 : 7, Object.fromEntries(afterEdit));
    for (const peer of peers) report(`${label}, one edited`, edited, peer, 'run');
  }
}

export async function benchParallel(): Promise<void> {
  const peers = ['mise', 'task', 'wireit'] as const;
  const medians = await race(11, contendersIn(project(100, 0), [...peers]));
  const label = '100 no-op steps, two at a time';
  report(label, medians, 'run', 'floor', { atMost: 6.5 });
  report(label, medians, 'wrapper script', 'floor');
  for (const peer of peers)
    report(label, medians, peer, 'run', peer === 'wireit' ? { atLeast: 3 } : {});
}
