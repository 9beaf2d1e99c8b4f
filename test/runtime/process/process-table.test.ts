import { listProcesses } from '../../../runtime/process/process-table';
import { testWith } from '../../support/needs-program';
import { assert, start, until } from '../../support/rig';

testWith(
  'ps',
  'where there is no /proc, `ps` gives parents and groups, and no zombie',
  async () => {
    // The first sleep ends at once, and the second never reaps it.
    const { child, output } = start('sh', ['-c', 'sleep 0 & echo $!; exec sleep 60'], {
      detached: true,
    });
    await until(() => output.stdout.endsWith('\n'));
    const rowOf = (pid) => listProcesses('darwin').find((row) => row.pid === pid);
    assert.deepEqual(rowOf(child.pid), { pid: child.pid, parent: process.pid, group: child.pid });
    await until(() => !rowOf(Number(output.stdout)), 'the zombie to be left out');
    child.kill();
  },
);
