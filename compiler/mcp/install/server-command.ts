import { existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { bin } from '../../../package.json';
import { installedPackage } from '../../authoring/init/installed-package';
import type { Options } from '../../catalog/call-syntax/options';
import type { Client } from './clients';

const BIN_EXPORT = 'axf-compiler/bin';

export interface ServerCommand {
  command: string;
  args: string[];
}

/**
 * Never through npx or its kind: where axf is not installed, they would fetch the unrelated
 * package `axf`. Options in `earlier` stay unless given again, so a repeat cannot drop a fence.
 */
export function serverCommand(
  projectRoot: string,
  { folder, folderVariable }: Client,
  given: Options,
  earlier: readonly string[],
): ServerCommand {
  const words = [
    ...withoutOptions(earlier, [...given.keys()]),
    ...[...given].flatMap(([name, values]) => values.flatMap((value) => [`--${name}`, value])),
  ];
  if (folder && !words.some((word) => word.startsWith('--project-root')))
    words.unshift('--project-root', folder);
  const script = localBin(projectRoot);
  if (script === undefined) return { command: 'axf', args: ['mcp', ...words] };
  if (folder) return { command: 'node', args: [`${folder}/${script}`, 'mcp', ...words] };
  // The client starts it in any folder of the project, and Node finds a package from all of them.
  const code = folderVariable
    ? `process.chdir(process.env.${folderVariable} || '.'); require(require.resolve('${BIN_EXPORT}', { paths: ['.'] }))`
    : `require('${BIN_EXPORT}')`;
  return { command: 'node', args: ['-e', code, 'axf', 'mcp', ...words] };
}

function withoutOptions(words: readonly string[], names: readonly string[]): string[] {
  const flags = names.map((name) => `--${name}`);
  return words.filter(
    (word, index) =>
      !flags.includes(word.split('=')[0] as string) && !flags.includes(words[index - 1] ?? ''),
  );
}

/** Through the link in node_modules, which unlike pnpm's store has no version in its path. */
function localBin(projectRoot: string): string | undefined {
  const installed = installedPackage(projectRoot);
  if (installed === undefined) return undefined;
  // An install above the repository is this machine's own.
  const owner = dirname(dirname(installed));
  for (let folder = projectRoot; folder !== owner; folder = dirname(folder))
    if (existsSync(join(folder, '.git'))) return undefined;
  return relative(projectRoot, join(installed, bin.axf)).replaceAll('\\', '/');
}
