import type { Host } from '../base/host';

export interface Shebang {
  interpreter: string;
  /** The program that `#!/usr/bin/env program` looks for on PATH. */
  viaEnv: string | undefined;
}

/** The words of a `#!` line as the kernel splits them, so a CR stays on the last. */
export function readShebang(file: string, host: Host): Shebang | undefined {
  const line = /^#![ \t]*([^ \t\n]+)[ \t]*([^\n]*)/.exec(host.readHead(file) ?? '');
  if (!line) return undefined;
  const [, interpreter = '', rest = ''] = line;
  const viaEnv = interpreter.endsWith('/env') ? /^([^-\s][^ \t=]*)[ \t]*$/.exec(rest) : null;
  return { interpreter, viaEnv: viaEnv?.[1] };
}
