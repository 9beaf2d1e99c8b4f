import { closeSync, openSync, readSync } from 'node:fs';
import type { Host } from './host';

export interface Shebang {
  interpreter: string;
  /** The program that `#!/usr/bin/env program` looks for on PATH. */
  viaEnv: string | undefined;
}

/** As much of a `#!` line as any kernel reads. */
const HEAD_BYTES = 512;

/** The start of a file, which may be a program of a hundred megabytes. */
export function readHead(path: string): string | undefined {
  try {
    const descriptor = openSync(path, 'r');
    try {
      const head = Buffer.alloc(HEAD_BYTES);
      return head.toString('utf8', 0, readSync(descriptor, head));
    } finally {
      closeSync(descriptor);
    }
  } catch {
    return undefined;
  }
}

/** The words of a `#!` line as the kernel splits them, so a CR stays on the last. */
export function readShebang(file: string, host: Host): Shebang | undefined {
  const line = /^#![ \t]*([^ \t\n]+)[ \t]*([^\n]*)/.exec((host.readHead ?? readHead)(file) ?? '');
  if (!line) return undefined;
  const [, interpreter = '', rest = ''] = line;
  const viaEnv = interpreter.endsWith('/env') ? /^([^-\s][^ \t=]*)[ \t]*$/.exec(rest) : null;
  return { interpreter, viaEnv: viaEnv?.[1] };
}
