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

test('`engines` admits Node 26 and later', () => {
  assert.equal(engines.node, '>=26');
});

test('the bin runs on those', async () => {
  for (const version of ['26.0.0', '26.100.1', '27.0.0', '100.0.0'])
    assert.equal((await under(version, '--version')).code, 0, version);
});

test('and says so in one line on any other', async () => {
  for (const version of ['8.17.0', '18.20.5', '20.19.0', '22.12.0', '24.11.0', '25.9.0']) {
    const { code, stdout, stderr } = await under(version, 'build');
    assert.deepEqual([code, stdout, stderr], [1, '', refusal(version)]);
  }
});

test("before it needs what they lack, and `axf run` exits with its own code, not a command's", async () => {
  const { code, stderr } = await under('21.7.3', 'run a', 'getBuiltinModule');
  assert.deepEqual([code, stderr], [125, refusal('21.7.3')]);
});
