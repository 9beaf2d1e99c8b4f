import { start } from './rig';

const RELAY = `
import os, pty, sys
status = pty.spawn(sys.argv[1:])
sys.stderr.write(f'signal {os.WTERMSIG(status)}' if os.WIFSIGNALED(status) else f'exit {os.WEXITSTATUS(status)}')`;

/**
 * Runs a command on a real pseudo-terminal. `type` presses keys, `stdout` is the screen, and
 * `stderr` says how the command ended: `exit 0`, `signal 2`.
 */
export function inTerminal(words, options = {}) {
  const running = start('python3', ['-c', RELAY, ...words], { input: null, ...options });
  return Object.assign(running, { type: (keys) => running.child.stdin.write(keys) });
}
