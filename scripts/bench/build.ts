import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { command, ENVIRONMENT, race, report, type Work } from './measure';
import { AXF, type BenchProject, floor, hasRealSchemas, projectOf, writeFiles } from './projects';

function cold({ root, axf }: BenchProject): Work {
  return () => {
    for (const folder of ['generated', '.axf']) rmSync(join(root, folder), { recursive: true });
    const start = performance.now();
    axf('build')();
    return performance.now() - start;
  };
}

export async function benchBuild(): Promise<void> {
  const small = projectOf(20);
  report(small.label, await race(11, { floor, build: cold(small) }), 'build', 'floor', {
    atMost: 20,
  });

  const others = [
    projectOf(1000, 'one-entry modules'),
    projectOf(1000, 'one module'),
    ...(hasRealSchemas() ? [projectOf(1000, 'real schemas')] : []),
  ];
  for (const project of [projectOf(1000), ...others]) {
    const { label, root, schemas, axf } = project;
    writeFiles(root, { 'schemas.json': schemas });
    const plain = command(
      root,
      process.execPath,
      join(__dirname, 'plain-libraries.mjs'),
      'schemas.json',
    );
    const medians = await race(3, {
      floor,
      build: cold(project),
      'build --check': axf('build', '--check'),
      ...(/50|real/.test(label) && { 'plain libraries': plain }),
    });
    report(label, medians, 'build', 'floor', { atMost: 50 });
    report(label, medians, 'build --check', 'floor', { atMost: 70 });
    report(label, medians, 'plain libraries', 'build', { atLeast: 2 });
  }

  const large = projectOf(10_000);
  const medians = await race(3, { 'build of 1,000': cold(projectOf(1000)), build: cold(large) });
  report(large.label, medians, 'build', 'build of 1,000', { atMost: 10 });
  writeFiles(large.root, {
    'peak.cjs': "process.on('exit', () => console.error(process.resourceUsage().maxRSS / 1024));",
  });
  const { stderr } = spawnSync(process.execPath, ['-r', './peak.cjs', AXF, 'build', '--check'], {
    cwd: large.root,
    env: ENVIRONMENT,
    encoding: 'utf8',
  });
  report(
    large.label,
    { 'peak memory in MB': Number(stderr), '1,500 MB': 1500 },
    'peak memory in MB',
    '1,500 MB',
    { atMost: 1 },
  );
}

let edits = 0;

/** Renames an argument of the first capability, so that its validator and its types change too. */
function editOne(root: string): void {
  const file = join(root, 'manifests/m0.module.json');
  writeFileSync(
    file,
    readFileSync(file, 'utf8').replace(/"(tags|extra)0\w*"/, (_, name) => `"${name}0x${edits++}"`),
  );
}

export async function benchRebuild(): Promise<void> {
  const projects = [
    projectOf(20),
    projectOf(1000),
    projectOf(1000, 'one-entry modules'),
    ...(hasRealSchemas() ? [projectOf(1000, 'real schemas')] : []),
  ];
  for (const { label, root, axf } of projects) {
    const medians = await race(11, {
      floor,
      'build with no edit': axf('build'),
      'build after one edit': () => {
        editOne(root);
        return axf('build')();
      },
    });
    report(label, medians, 'build with no edit', 'floor', { atMost: 6 });
    report(label, medians, 'build after one edit', 'floor', { atMost: 15 });
  }
}

export async function benchComparison(): Promise<void> {
  const { label, root, axf } = projectOf(1000);
  const git = (...words: string[]): unknown =>
    command(root, 'git', '-c', 'user.name=bench', '-c', 'user.email=bench@example.com', ...words)();
  git('init');
  git('add', 'manifests', 'axf.workspace.json');
  git('commit', '-m', 'base');
  const file = join(root, 'manifests/m1.module.json');
  writeFileSync(file, readFileSync(file, 'utf8').replaceAll('"minimum": 0', '"minimum": -1'));
  axf('build')();
  report(
    label,
    await race(5, {
      'build --check': axf('build', '--check'),
      'with --against': axf('build', '--check', '--against', 'HEAD'),
    }),
    'with --against',
    'build --check',
    { atMost: 1.5 },
  );
}

export async function benchWatch(): Promise<void> {
  for (const { label, root } of [projectOf(1000), projectOf(1000, 'one-entry modules')]) {
    const watcher = spawn(process.execPath, [AXF, 'build', '--watch', '--json'], {
      cwd: root,
      env: ENVIRONMENT,
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    const builds = createInterface({ input: watcher.stdout });
    await once(builds, 'line');
    const pause = (): Promise<unknown> => new Promise((resume) => setTimeout(resume, 400));
    const edit = async (): Promise<number> => {
      await pause();
      const start = performance.now();
      editOne(root);
      await once(builds, 'line');
      const elapsed = performance.now() - start;
      await pause();
      return elapsed;
    };
    report(
      label,
      await race(11, { floor, 'one edit under --watch': edit }),
      'one edit under --watch',
      'floor',
      { atMost: 6 },
    );
    watcher.kill();
  }
}
