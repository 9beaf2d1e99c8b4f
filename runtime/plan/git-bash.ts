import { win32 } from 'node:path';
import type { Environment, Host } from '../base/host';
import { variable } from './environment';
import { type FoundCommand, findOnPath } from './lookup';

/** The bash of Git for Windows. The one on PATH is often WSL's, which sees another file system. */
export function findGitBash(host: Host, env: Environment): FoundCommand | undefined {
  const git = findOnPath('git', host, env)?.file;
  const installs = [
    // git.exe is in cmd\, bin\ or mingw64\bin\.
    ...(git ? [win32.join(git, '../..'), win32.join(git, '../../..')] : []),
    ...[
      ['ProgramFiles', 'Git'],
      ['LOCALAPPDATA', 'Programs\\Git'],
    ].flatMap(([name = '', folder = '']) => {
      const base = variable(host, host.env, name);
      return base ? win32.join(base, folder) : [];
    }),
  ];
  const file = installs
    .map((install) => win32.join(install, 'bin\\bash.exe'))
    .find((path) => host.probe(path) !== 'missing');
  return file === undefined ? undefined : { file, source: 'git' };
}
