// Starting and ending processes on Windows.
import type { ChildProcess, SpawnOptions } from 'node:child_process';
import { SHIM_SWITCHES, systemProgram } from '../plan/windows-paths';

/** cross-spawn builds the cmd.exe line itself, from the script and the words after it. */
export function spawnBatch(cmd: string, argv: string[], options: SpawnOptions): ChildProcess {
  const [script, ...words] = argv.slice(SHIM_SWITCHES.length);
  // MCP clients start servers without ComSpec, and cross-spawn would then use a bare `cmd.exe`.
  process.env.ComSpec ||= cmd;
  const { spawn } = require('cross-spawn') as typeof import('cross-spawn');
  return spawn(script as string, words, options);
}

/** taskkill finds the children through their root, so it must run while the root lives. */
export function killTree(child: ChildProcess): void {
  if (child.exitCode !== null || child.signalCode !== null) return;
  const taskkill = systemProgram('taskkill.exe', process.env);
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  spawnSync(taskkill, ['/pid', `${child.pid}`, '/T', '/F'], { stdio: 'ignore', windowsHide: true });
  child.kill();
}
