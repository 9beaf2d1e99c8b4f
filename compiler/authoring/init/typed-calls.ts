import { join } from 'node:path';
import { detect, resolveCommand } from 'package-manager-detector';
import { probe } from '../../../runtime/base/disk';
import { WRAPPERS_FILE } from '../../../runtime/catalog/layout';
import { installedPackage } from './installed-package';

/** How to get typed calls, in a project where JavaScript could make them. */
export async function typedCallsAdvice(
  projectRoot: string,
  outDir: string,
): Promise<string | undefined> {
  const has = (name: string): boolean => probe(join(projectRoot, name)) !== 'missing';
  if (!has('package.json')) return undefined;
  const usage = `import { capabilities } from './${outDir}/${WRAPPERS_FILE}'`;
  if (installedPackage(projectRoot)) return `For typed calls: ${usage}`;
  const agent = (await detect({ cwd: projectRoot }))?.agent ?? 'npm';
  const atRoot = agent.startsWith('pnpm') && has('pnpm-workspace.yaml') ? ['-w'] : [];
  const { command = 'npm', args = [] } = resolveCommand(agent, 'add', ['-D', ...atRoot]) ?? {};
  return `For typed calls, run \`${[command, ...args].join(' ')} <tarball or git URL>\` with the one that this axf came from, then: ${usage}`;
}
