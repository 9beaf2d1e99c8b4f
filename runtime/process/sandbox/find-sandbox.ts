// Finds out whether this host has a sandbox, by trying it.
import { accessSync, constants, existsSync, realpathSync } from 'node:fs';
import { followLinks } from '../../base/follow-links';
import { type Host, locate } from '../../base/host';
import { launcherWords } from '../../plan/sandbox/launcher-words';
import type { SandboxMachine } from '../../plan/sandbox/machine';

export interface NoSandbox {
  kind: null;
  /** Why not, as a clause. */
  reason: string;
  fix: string;
}

const LAUNCHER_PACKAGE = '@deepseek-ai/node-addon-system';
const PROBE_LIMIT_MS = 10_000;

// On the global object, since the CLI, wrappers and their scheduler each have a copy of this code.
const FOUND = Symbol.for('axf.sandbox');

/** It probes at most once in a process. */
export function findSandbox(host: Host): SandboxMachine | NoSandbox {
  if (!Reflect.has(globalThis, FOUND)) Reflect.set(globalThis, FOUND, probeHost(host));
  return Reflect.get(globalThis, FOUND);
}

function probeHost(host: Host): SandboxMachine | NoSandbox {
  const none = (reason: string, fix: string): NoSandbox => ({ kind: null, reason, fix });
  if (host.platform !== 'linux' && host.platform !== 'darwin')
    return none(`axf has none for ${host.platform}`, 'use Linux, WSL 2 or macOS');
  const kind = host.platform === 'linux' ? 'landlock' : 'seatbelt';
  const launcher = kind === 'landlock' ? landlockLauncher(host) : '/usr/bin/sandbox-exec';
  if (!launcher)
    return none(
      `the launcher of the package ${LAUNCHER_PACKAGE} is not installed`,
      'install axf again with its optional dependencies, on x64 or arm64',
    );
  const words = kind === 'landlock' ? ['--probe'] : [...launcherWords(kind, []), '/usr/bin/true'];
  const { status, stdout, error } = process
    .getBuiltinModule('node:child_process')
    .spawnSync(launcher, words, {
      env: {},
      stdio: ['ignore', 'pipe', 'ignore'],
      timeout: PROBE_LIMIT_MS,
    });
  if (error && isPassing(error)) throw error;
  if (error) return none(`${launcher} did not start: ${error.message}`, 'install axf again');
  if (status !== 0)
    return kind === 'landlock'
      ? none(
          'this kernel does not enforce Landlock',
          'use Linux 5.13 or later, with Landlock enabled',
        )
      : none('sandbox-exec refuses to run here', 'run axf outside any other sandbox');
  return {
    kind,
    launcher,
    isPartial: stdout.includes('partial'),
    userId: process.geteuid?.() ?? 0,
    home: host.env.HOME || process.getBuiltinModule('node:os').userInfo().homedir,
    destination: destinationOf,
    mayWrite,
  };
}

function destinationOf(path: string): string {
  try {
    return existsSync(path) ? realpathSync.native(path) : followLinks('/', path);
  } catch {
    // A loop of links, or a file in place of a folder: making it will fail, and say so.
    return path;
  }
}

function mayWrite(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** A busy machine must fail this one call, and not leave all later ones unconfined. */
function isPassing({ code = '' }: NodeJS.ErrnoException): boolean {
  return ['EAGAIN', 'EMFILE', 'ENFILE', 'ENOMEM', 'ETIMEDOUT'].includes(code);
}

/** Looked for from axf's own package, and then from the launcher's, as pnpm's layout demands. */
function landlockLauncher(host: Host): string | undefined {
  // Node's own resolver would take a tenth of a whole run.
  const find = (from: string, name: string): string =>
    realpathSync.native(locate({ ...host, projectRoot: from }, `node_modules/${name}`));
  try {
    const entry = find(host.frameworkRoot(), LAUNCHER_PACKAGE);
    return find(entry, `${LAUNCHER_PACKAGE}-linux-${process.arch}/bin/landlock-run`);
  } catch {
    return undefined;
  }
}
