import { listProcesses } from '../../runtime/process/process-table';
import { assert, until } from './rig';

/** A script that starts a child of its own, writes both IDs to the file `pids`, and waits. */
export const SLEEPING_TREE = `
  const child = require('child_process').spawn('sleep', ['60'], { stdio: 'ignore' });
  require('fs').writeFileSync('pids', process.pid + ' ' + child.pid + '\\n');
  setTimeout(() => {}, 60000);`;

/** The fields of a capability that runs it, which so is confined too. */
export const WRITES_PIDS = { sideEffects: 'write', writes: ['.'] };

/** Starts such a tree, then stops it, and waits until all of it has gone. */
export async function treeEnds(project, begin, stop) {
  project.write({ pids: '' });
  begin();
  await until(() => project.read('pids').endsWith('\n'), 'the tree to start');
  const pids = project.read('pids').split(' ').map(Number);
  const alive = () => listProcesses().filter(({ pid }) => pids.includes(pid)).length;
  assert.equal(alive(), 2);
  await stop();
  await until(() => alive() === 0, 'the tree to end');
}

/** The same for a call that its client cancels. */
export function cancelEndsTree(project, call, tool) {
  const controller = new AbortController();
  return treeEnds(
    project,
    () => call(tool, {}, { signal: controller.signal }).catch(() => {}),
    () => controller.abort(),
  );
}
