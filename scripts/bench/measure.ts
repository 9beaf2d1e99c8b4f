import { spawnSync } from 'node:child_process';

/** One timed unit of work. A number that it resolves to replaces the time measured around it. */
export type Work = () => unknown;
export type Medians = Record<string, number>;

// Node reads the certificates at start-up, which would flatter every ratio. wireit would heed npm's variables.
const inherited = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(NODE_EXTRA_CA_CERTS$|npm_)/.test(name)),
);
export const ENVIRONMENT = {
  ...inherited,
  MISE_OFFLINE: '1',
  MISE_YES: '1',
  TURBO_TELEMETRY_DISABLED: '1',
  TURBO_NO_UPDATE_NOTIFIER: '1',
  WIREIT_PARALLEL: '2',
  npm_config_update_notifier: 'false',
} as Record<string, string>;

export function command(cwd: string, file: string, ...args: string[]): Work {
  return () => {
    const { status, stderr, error } = spawnSync(file, args, {
      cwd,
      env: ENVIRONMENT,
      stdio: ['ignore', 'pipe', 'pipe'],
      maxBuffer: 2 ** 28,
    });
    if (status !== 0) throw new Error(`${file} ${args.join(' ')} failed: ${error ?? stderr}`);
  };
}

export function isInstalled(tool: string): boolean {
  return spawnSync(tool, ['--version'], { env: ENVIRONMENT }).error === undefined;
}

/** Alternates the contenders, starting each round with the next, and gives median milliseconds. */
export async function race(rounds: number, contenders: Record<string, Work>): Promise<Medians> {
  const entries = Object.entries(contenders).map(([name, work]) => ({
    name,
    work,
    times: [] as number[],
  }));
  for (let round = -1; round < rounds; round++) {
    const first = Math.max(0, round) % entries.length;
    for (const { work, times } of [...entries.slice(first), ...entries.slice(0, first)]) {
      const start = performance.now();
      const own = await work();
      // The first round only warms the caches.
      if (round >= 0) times.push(typeof own === 'number' ? own : performance.now() - start);
    }
  }
  return Object.fromEntries(
    entries.map(({ name, times }) => [
      name,
      times.sort((a, b) => a - b)[times.length >> 1] as number,
    ]),
  );
}

export interface Target {
  atMost?: number;
  atLeast?: number;
}

/** Prints `medians[subject] / medians[base]` as a table row. A contender that is absent is left out. */
export function report(
  label: string,
  medians: Medians,
  subject: string,
  base: string,
  { atMost, atLeast }: Target = {},
): void {
  const [top, bottom] = [medians[subject], medians[base]];
  if (top === undefined || bottom === undefined) return;
  const ratio = Number((top / bottom).toFixed(2));
  const target = atMost ? `≤ ${atMost}` : atLeast ? `≥ ${atLeast}` : '';
  const isMissed = ratio > (atMost ?? Number.POSITIVE_INFINITY) || ratio < (atLeast ?? 0);
  const shown = (ms: number): string => ms.toFixed(ms < 10 ? 2 : ms < 100 ? 1 : 0);
  console.log(
    `| ${label} | ${subject} / ${base} | ${shown(top)} / ${shown(bottom)} | ${ratio.toFixed(2)} | ${target}${isMissed ? ', missed' : ''} |`,
  );
}
