// Capabilities and checks for the tests that start and stop real processes.
import { readText } from '../../runtime/base/disk';
import { argsSchema, assert, manifest, until } from './rig';

function runsCode(id, command, option, fields) {
  return manifest(id, {
    executionTarget: { command, args: [option] },
    argsSchema: argsSchema({ code: { type: 'string' }, input: { type: 'string' } }, ['code']),
    argMap: { code: { position: 0 }, input: { stdin: true } },
    ...fields,
  });
}

/** Each runs its argument `code`, and sends `input` to it. */
export const shell = (id = 'workspace.sh', fields = {}) => runsCode(id, 'sh', '-c', fields);
export const javascript = (id = 'workspace.js', fields = {}) => runsCode(id, 'node', '-e', fields);

/** Takes any list of words, as `words`. */
export const WORDS = {
  argsSchema: argsSchema({ words: { type: 'array', items: { type: 'string' } } }),
  argMap: { words: { position: 0, allowDash: true } },
};

/** Shell code for a parent and a child that print their IDs and wait. */
export const SHELL_TREE = 'sleep 99 & echo pids $$ $!; wait';

/** The same for any host. Windows would end a child that is not detached along with its parent. */
export const NODE_TREE = `
  const wait = 'setTimeout(() => {}, 99000)';
  const detached = process.platform === 'win32';
  const { pid } = child_process.spawn(process.execPath, ['-e', wait], { stdio: 'inherit', detached });
  console.log('pids ' + process.pid + ' ' + pid);
  eval(wait);`;

export function pidsIn(text) {
  const lines = Array.from(text.matchAll(/pids ([\d ]+)\r?\n/g), ([, pids]) => pids.split(' '));
  return lines.flat().map(Number);
}

export async function printed(running, text) {
  const all = () => running.output.stdout + running.output.stderr;
  await until(() => all().includes(text), `"${text}"`).catch((error) => {
    throw new Error(`${error.message} in:\n${all()}`);
  });
}

export async function printedPids(running, count = 2) {
  await until(() => pidsIn(running.output.stdout).length >= count, 'the process IDs');
  return pidsIn(running.output.stdout);
}

export function isAlive(pid) {
  try {
    // A container's process 1 may leave the dead unreaped.
    return process.kill(pid, 0) && !/\) [ZX] /.test(readText(`/proc/${pid}/stat`) ?? '');
  } catch {
    return false;
  }
}

/** Kills what it finds, so that a failed test leaves nothing behind. */
export function assertGone(pids) {
  assert.ok(pids.length > 0, 'no process IDs were printed');
  const alive = pids.filter(isAlive);
  for (const pid of alive) process.kill(pid, 'SIGKILL');
  assert.deepEqual(alive, [], 'these processes survived');
}
