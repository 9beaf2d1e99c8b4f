// npm run bench -- [--schemas tools.json] [section...]
import { spawnSync } from 'node:child_process';
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { benchBuild, benchComparison, benchRebuild, benchWatch } from './build';
import { benchListing, benchPassThrough, benchPeers, benchRun, benchSandbox } from './cli';
import { benchFlows } from './flows';
import { benchMcp } from './mcp';
import { ENVIRONMENT } from './measure';
import { benchPipes } from './pipes';
import { useRealSchemas } from './projects';
import { benchParallel, benchSkipping } from './skipping';
import { benchTypeCheck, benchWrappers } from './wrappers';

const SECTIONS: Record<string, () => Promise<void>> = {
  run: benchRun,
  sandbox: benchSandbox,
  peers: benchPeers,
  flows: benchFlows,
  parallel: benchParallel,
  skipping: benchSkipping,
  wrappers: benchWrappers,
  mcp: benchMcp,
  list: benchListing,
  types: benchTypeCheck,
  stream: benchPassThrough,
  pipes: benchPipes,
  build: benchBuild,
  rebuild: benchRebuild,
  against: benchComparison,
  watch: benchWatch,
};

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    options: { schemas: { type: 'string' } },
    allowPositionals: true,
  });
  const unknown = positionals.find((name) => !(name in SECTIONS));
  if (unknown)
    throw new Error(`no section \`${unknown}\`; there are ${Object.keys(SECTIONS).join(', ')}`);
  if (values.schemas) useRealSchemas(values.schemas);

  const versions = ['npm', 'just', 'task', 'mise', 'turbo'].map((tool) => {
    const { stdout } = spawnSync(tool, ['--version'], { env: ENVIRONMENT, encoding: 'utf8' });
    return `${tool} ${/\d[\d.]+/.exec(stdout ?? '')?.[0] ?? 'absent'}`;
  });
  console.log(
    `${cpus().length} × ${cpus()[0]?.model}; Node ${process.versions.node}; ${versions.join(', ')}\n`,
  );
  console.log(
    '| Project | Compared | Median ms | Ratio | Target |\n| --- | --- | --- | --- | --- |',
  );
  for (const [name, section] of Object.entries(SECTIONS)) {
    if (positionals.length === 0 || positionals.includes(name)) await section();
  }
}

main();
