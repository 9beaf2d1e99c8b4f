import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { command, ENVIRONMENT, race, report, type Work } from './measure';
import { floor, projectOf, REPOSITORY, writeFiles } from './projects';

/** A script that stays running, and makes one call of the wrappers each time that it is asked. */
export function warmScript(
  root: string,
  expression: string,
): { call: Work; close(): Promise<unknown> } {
  writeFiles(root, {
    'serve.mjs': `import { capabilities } from './generated/index.mjs';
      for await (const _ of process.stdin) process.stdout.write(\`\${Boolean(await ${expression})}\`);`,
  });
  const script = spawn(process.execPath, ['serve.mjs'], {
    cwd: root,
    env: ENVIRONMENT,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  return {
    call: () => Promise.all([once(script.stdout, 'data'), script.stdin.write('.')]),
    close: () => Promise.all([once(script, 'close'), script.stdin.end()]),
  };
}

export async function benchWrappers(): Promise<void> {
  for (const size of [10, 1000, 10_000]) {
    const { label, root, call } = projectOf(size);
    writeFiles(root, {
      'wrappers.mjs': `import { capabilities } from './generated/index.mjs'; await capabilities.${call.join('.')}({ name: 'x' });`,
      'execa.mjs': "import { execa } from 'execa'; await execa('true', ['--name', 'x']);",
    });
    const script = (name: string): Work => command(root, process.execPath, name);
    const medians = await race(41, {
      floor,
      'wrapper script': script('wrappers.mjs'),
      'execa script': script('execa.mjs'),
    });
    report(label, medians, 'wrapper script', 'floor', size === 1000 ? { atMost: 1.6 } : {});
    report(label, medians, 'execa script', 'wrapper script', size === 1000 ? { atLeast: 2 } : {});
  }

  // In a process of its own, since a spawn costs more the more memory its parent holds.
  const { label, root, call } = projectOf(1000);
  writeFiles(root, {
    'warm.mjs': `import { spawn } from 'node:child_process';
      import { capabilities } from './generated/index.mjs';
      const contenders = {
        'warm call': () => capabilities.${call.join('.')}({ name: 'x' }),
        spawn: () => new Promise((done) => spawn('true', ['--name', 'x']).on('close', done)),
      };
      const times = { 'warm call': [], spawn: [] };
      for (let round = 0; round < 1500; round++) for (const name in times) {
        const start = performance.now();
        await contenders[name]();
        times[name].push(performance.now() - start);
      }
      for (const name in times) times[name] = times[name].sort((a, b) => a - b)[750];
      console.log(JSON.stringify(times));`,
  });
  const { stdout } = spawnSync(process.execPath, ['warm.mjs'], {
    cwd: root,
    env: ENVIRONMENT,
    encoding: 'utf8',
  });
  report(label, JSON.parse(stdout), 'warm call', 'spawn', { atMost: 1.15 });
}

export async function benchTypeCheck(): Promise<void> {
  const { label, root, call } = projectOf(1000);
  writeFiles(root, {
    'empty.mts': 'export {};',
    'call.mts': `import { capabilities } from './generated/index.mjs'; await capabilities.${call.join('.')}({ name: 'x' });`,
  });
  const tsc = join(REPOSITORY, 'node_modules/typescript/bin/tsc');
  for (const extra of [[], ['--skipLibCheck']]) {
    const check = (file: string): Work =>
      command(
        root,
        process.execPath,
        tsc,
        '--strict',
        '--noEmit',
        '--module',
        'nodenext',
        ...extra,
        file,
      );
    const medians = await race(11, {
      'tsc on one call': check('call.mts'),
      'an empty file': check('empty.mts'),
    });
    report([label, ...extra].join(' '), medians, 'tsc on one call', 'an empty file', {
      atMost: 1.3,
    });
  }
}
