import { command, isInstalled, race, report, type Work } from './measure';
import {
  AXF,
  type BenchProject,
  floor,
  folderFor,
  hasRealSchemas,
  peersOf,
  projectOf,
  writeFiles,
} from './projects';

const PEERS = { just: ['t5'], task: ['t5'], mise: ['run', 't5'], npm: ['run', '--silent', 't5'] };

function otherLayouts(): BenchProject[] {
  const projects = [
    projectOf(10_000, 'one-entry modules'),
    projectOf(1000, 'mounts'),
    projectOf(1000, 'one module'),
  ];
  return hasRealSchemas() ? [...projects, projectOf(1000, 'real schemas')] : projects;
}

export async function benchRun(): Promise<void> {
  for (const project of [...[10, 1000, 10_000].map((size) => projectOf(size)), ...otherLayouts()]) {
    const { label, call, axf } = project;
    const medians = await race(81, {
      floor,
      run: axf('run', ...call, '--name', 'x'),
      'run --json': axf('run', ...call, '--name', 'x', '--json'),
      inspect: axf('inspect', ...call),
      'complete a path': axf('completions', 'zsh', '--', 'run', ...call.slice(0, -1), 'c'),
      'complete a flag': axf('completions', 'zsh', '--', 'run', ...call, '--'),
    });
    // The target holds for source files under 64 kB; a larger one takes longer to compare.
    const target = label.endsWith('one module') ? {} : { atMost: 1.1 };
    for (const name of Object.keys(medians).slice(1)) report(label, medians, name, 'floor', target);
  }
}

export async function benchSandbox(): Promise<void> {
  for (const { label, call, axf } of [projectOf(10), projectOf(1000)]) {
    const medians = await race(101, {
      run: axf('run', ...call, '--name', 'x'),
      'run --sandbox': axf('run', '--sandbox', ...call, '--name', 'x'),
    });
    report(label, medians, 'run --sandbox', 'run', { atMost: 1.15 });
  }
}

export async function benchPeers(): Promise<void> {
  for (const size of [10, 1000, 10_000]) {
    const { label, call, axf } = projectOf(size);
    const root = peersOf(size);
    const peers = Object.entries(PEERS).filter(([tool]) => isInstalled(tool));
    const contenders = peers.map(([tool, args]): [string, Work] => [
      tool,
      command(root, tool, ...args),
    ]);
    const medians = await race(21, {
      run: axf('run', ...call, '--name', 'x'),
      ...Object.fromEntries(contenders),
    });
    for (const [tool] of peers)
      report(label, medians, tool, 'run', tool === 'npm' || size === 10_000 ? { atLeast: 3 } : {});
  }
}

export async function benchListing(): Promise<void> {
  const projects = [
    projectOf(1000),
    projectOf(1000, 'one-entry modules'),
    ...(hasRealSchemas() ? [projectOf(1000, 'real schemas')] : []),
  ];
  for (const { label, axf } of projects) {
    const medians = await race(21, {
      floor,
      list: axf('list'),
      'list --search': axf('list', '--search', 'deploy the docs'),
      guide: axf('guide'),
      doctor: axf('doctor'),
    });
    for (const name of Object.keys(medians).slice(1))
      report(label, medians, name, 'floor', { atMost: 4 });
  }
}

export async function benchPassThrough(): Promise<void> {
  const root = folderFor('stream');
  const args = ['-c', '1000000000', '/dev/zero'];
  writeFiles(root, {
    'axf.workspace.json': {},
    'manifests/a.json': {
      id: 'workspace.flood',
      summary: 'Flood',
      executionTarget: { command: 'head', args },
      sideEffects: 'none',
      lifecycleState: 'active',
    },
  });
  command(root, process.execPath, AXF, 'build')();
  const piped = (...words: string[]): Work =>
    command(root, 'sh', '-c', '"$@" | cat > /dev/null', 'sh', ...words);
  const medians = await race(15, {
    child: piped('head', ...args),
    run: piped(process.execPath, AXF, 'run', 'flood'),
  });
  report('1 GB into a pipe', medians, 'run', 'child', { atMost: 1.05 });
}
