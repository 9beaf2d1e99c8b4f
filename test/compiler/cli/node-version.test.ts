import { engines } from '../../../package.json';
import { assert, Project, test } from '../../support/rig';

const project = new Project({
  'pose.cjs': `Object.defineProperty(process.versions, 'node', { value: process.env.POSE_AS });
    if (process.env.LACKS) delete process[process.env.LACKS];`,
});
const under = (version, line, lacks = '') =>
  project.axf(line, {
    env: { NODE_OPTIONS: '--require ./pose.cjs', POSE_AS: version, LACKS: lacks },
  });
const refusal = (version) =>
  `axf needs Node ${engines.node}, and this is ${version}: upgrade Node\n`;

test('`engines` admits only the versions that can `require` an ES module', () => {
  assert.equal(engines.node, '^20.19 || >=22.12');
});

test('the bin runs on those', async () => {
  for (const version of ['20.19.0', '20.100.1', '22.12.0', '23.0.0', '100.0.0'])
    assert.equal((await under(version, '--version')).code, 0, version);
});

test('and says so in one line on any other', async () => {
  for (const version of ['8.17.0', '18.20.5', '20.9.0', '20.18.3', '21.7.3', '22.2.0', '22.11.0']) {
    const { code, stdout, stderr } = await under(version, 'build');
    assert.deepEqual([code, stdout, stderr], [1, '', refusal(version)]);
  }
});

test("before it needs what they lack, and `axf run` exits with its own code, not a command's", async () => {
  const { code, stderr } = await under('21.7.3', 'run a', 'getBuiltinModule');
  assert.deepEqual([code, stderr], [125, refusal('21.7.3')]);
});
