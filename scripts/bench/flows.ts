import { command, isInstalled, race, report, type Work } from './measure';
import { AXF, floor, folderFor, writeFiles } from './projects';

const PEERS = { just: ['all'], task: ['all'], mise: ['run', '--jobs', '1', 'all'] };

/** One task that runs `size` others in order, written for each runner. */
function flowFiles(size: number): Record<string, unknown> {
  const names = Array.from({ length: size }, (_, index) => `t${index}`);
  const each = (value: unknown): object => Object.fromEntries(names.map((name) => [name, value]));
  return {
    'axf.workspace.json': {},
    'manifests/all.module.json': {
      module: 'workspace',
      shared: { summary: 'A task', sideEffects: 'read', lifecycleState: 'active' },
      capabilities: { ...each({ run: '/bin/true' }), all: { steps: names } },
    },
    'call.mjs': "import { capabilities } from './generated/index.mjs';\nawait capabilities.all();",
    justfile: [`all: ${names.join(' ')}`, ...names.map((name) => `${name}:\n  /bin/true`)].join(
      '\n',
    ),
    'Taskfile.yml': {
      version: '3',
      tasks: { ...each({ cmds: ['/bin/true'] }), all: { cmds: names.map((task) => ({ task })) } },
    },
    'mise.toml': [
      `[tasks.all]\ndepends = ${JSON.stringify(names)}`,
      ...names.map((name) => `[tasks.${name}]\nrun = "/bin/true"`),
    ].join('\n'),
  };
}

export async function benchFlows(): Promise<void> {
  for (const size of [3, 30, 300]) {
    const root = folderFor(`flow-${size}`);
    writeFiles(root, flowFiles(size));
    command(root, process.execPath, AXF, 'build')();
    const peers = Object.entries(PEERS).filter(([tool]) => isInstalled(tool));
    const medians = await race(size > 100 ? 5 : 15, {
      floor,
      run: command(root, process.execPath, AXF, 'run', 'all'),
      wrapper: command(root, process.execPath, 'call.mjs'),
      ...Object.fromEntries(
        peers.map(([tool, args]): [string, Work] => [tool, command(root, tool, ...args)]),
      ),
    });
    const label = `a flow of ${size} steps`;
    for (const name of ['run', 'wrapper']) report(label, medians, name, 'floor');
    for (const [tool] of peers)
      report(label, medians, tool, 'run', size > 100 ? { atLeast: 2 } : {});
  }
}
