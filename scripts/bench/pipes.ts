// One command's output into another, through a script.
import { spawnSync } from 'node:child_process';
import { command, ENVIRONMENT, race, report, type Work } from './measure';
import { AXF, folderFor, writeFiles } from './projects';

const BYTES = 1_000_000_000;
const CHECK = `if (Number(count) !== ${BYTES}) throw new Error(count); console.log(process.resourceUsage().maxRSS);`;

export async function benchPipes(): Promise<void> {
  const root = folderFor('pipes');
  writeFiles(root, {
    'axf.workspace.json': {},
    'manifests/a.module.json': {
      module: 'workspace',
      shared: { summary: 'A part of a pipe', sideEffects: 'none', lifecycleState: 'active' },
      capabilities: { flood: { run: `head -c ${BYTES} /dev/zero` }, count: { run: 'wc -c' } },
    },
    'wrappers.mjs': `import { capabilities } from './generated/index.mjs';
      const count = await capabilities.count({}, { stdin: capabilities.flood.start().stdout });
      ${CHECK}`,
    // Without `buffer: false`, execa stops at 100 MB.
    'execa.mjs': `import { execa } from 'execa';
      const { stdout: count } = await execa({ buffer: false })\`head -c ${BYTES} /dev/zero\`.pipe\`wc -c\`;
      ${CHECK}`,
  });
  command(root, process.execPath, AXF, 'build')();
  const peaks = { wrappers: 0, execa: 0 };
  const script =
    (name: keyof typeof peaks): Work =>
    () => {
      const { status, stdout, stderr } = spawnSync(process.execPath, [`${name}.mjs`], {
        cwd: root,
        env: ENVIRONMENT,
        encoding: 'utf8',
      });
      if (status !== 0) throw new Error(stderr);
      peaks[name] = Math.max(peaks[name], Number(stdout) / 1024);
    };
  const medians = await race(11, { wrappers: script('wrappers'), execa: script('execa') });
  report('1 GB from one command to another', medians, 'wrappers', 'execa', { atMost: 1 });
  report('its peak memory in MB', { ...peaks, limit: 150 }, 'wrappers', 'limit', { atMost: 1 });
  report('its peak memory in MB', peaks, 'wrappers', 'execa');
}
