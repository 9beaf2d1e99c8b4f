// How Windows finds a program.

import { win32 } from 'node:path';
import type { Environment, Host } from '../base/host';
import { variable } from './environment';

/** What comes between cmd.exe and a batch file. */
export const SHIM_SWITCHES = ['/d', '/s', '/c'];
const STARTABLE = /\.(com|exe|bat|cmd)$/i;

export function absoluteFolders(list: string): string[] {
  const folders = (list.match(/("[^"]*"|[^;])+/g) ?? []).map((entry) => entry.replaceAll('"', ''));
  return folders.filter((folder) => /^([a-z]:[\\/]|[\\/]{2})/i.test(folder));
}

/** Never the bare name: beside npm.cmd lies an sh script called npm. */
export function withExtension(path: string, host: Host, env: Environment): string | undefined {
  const extensions = (variable(host, env, 'PATHEXT') || '.COM;.EXE;.BAT;.CMD').split(';');
  const candidates = [
    path,
    ...extensions.map((extension) => path + extension.trim().toLowerCase()),
  ];
  return candidates.find(
    (file) => STARTABLE.test(file) && /file|executable/.test(host.probe(file)),
  );
}

/** By its whole path, since Windows would look for a bare name in the current directory first. */
export function systemProgram(name: string, env: Environment): string {
  const root = variable({ platform: 'win32' }, env, 'SystemRoot') || 'C:\\Windows';
  return win32.join(root, 'System32', name);
}
