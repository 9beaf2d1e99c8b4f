import { delimiter } from 'node:path';
import { testWith } from '../../support/needs-program';
import {
  AXF,
  argsSchema,
  assert,
  built,
  IS_WINDOWS,
  manifest,
  manifests,
  once,
  start,
  succeeded,
  test,
  until,
} from '../../support/rig';

const HOSTILE = 'x $(touch pwned) `touch pwned`';
const project = once(() =>
  built({
    'bin/axf': `#!/bin/sh\nexec "${process.execPath}" "${AXF}" "$@"\n`,
    ...manifests(
      manifest('workspace.repo.status'),
      manifest('workspace.repo.stash', { lifecycleState: 'draft' }),
      manifest('workspace.release', {
        argsSchema: argsSchema({
          stage: { enum: ['dev', 'prod'] },
          mode: { enum: ['fast:ish', HOSTILE] },
          dryRun: { type: 'boolean', default: true },
        }),
        argMap: { stage: { position: 0 } },
      }),
    ),
  }),
);
const withAxf = ({ root }) => ({
  cwd: root,
  env: { PATH: `${root}/bin${delimiter}${process.env.PATH}`, HOME: root, TERM: 'xterm' },
});

for (const [line, expected] of [
  ['ins', 'inspect'],
  ['run re', 'release repo'],
  ['run repo ', 'status'],
  ['run --any-lifecycle repo st', 'stash status'],
  ['inspect repo.st', 'repo.stash repo.status'],
  ['run --timeout 5 rel', 'release'],
  ['run release ', 'dev prod'],
  ['run release --no', '--no-dry-run'],
  ['run release --dry-run p', 'prod'],
  ['run release --mode=f', '--mode=fast:ish'],
  ['run release --y', ''],
  ['run --max-side-effects r', 'read'],
  ['completions ', 'bash zsh fish'],
]) {
  test(`completes "axf ${line}"`, async () => {
    const { stdout } = await (await project()).axf([
      'completions',
      'zsh',
      '--',
      ...line.split(' '),
    ]);
    assert.equal(stdout.trim().split('\n').join(' '), expected);
  });
}

/** Types keys into a real interactive shell on a pseudo-terminal. */
async function typeInto(shell, setUp) {
  const here = await project();
  const session = start('python3', ['-c', 'import pty, sys; pty.spawn(sys.argv[1:])', ...shell], {
    ...withAxf(here),
    input: null,
  });
  const send = async (keys, expected) => {
    const from = session.output.stdout.length;
    session.child.stdin.write(keys);
    await until(
      () => session.output.stdout.slice(from).includes(expected),
      `${expected} in ${session.output.stdout.slice(from)}`,
    );
  };
  try {
    await send(`${setUp}; echo rea''dy\n`, 'ready');
    await send(
      'axf ru\trel\tp\t--mo\tx\t\n',
      JSON.stringify(['--mode', HOSTILE, '--dry-run', 'prod']),
    );
    await send('axf run release --mode=fast:\t--no-\t\n', '["--mode","fast:ish","--no-dry-run"]');
    assert.equal(here.has('pwned'), false);
  } finally {
    session.child.kill();
  }
}

testWith(
  'python3',
  'Tab completes in a real bash, and a value stays text',
  () => typeInto(['bash', '--norc', '-i'], 'eval "$(axf completions bash)"'),
  { skip: IS_WINDOWS },
);

testWith(
  'zsh',
  'Tab completes in a real zsh',
  () =>
    typeInto(
      ['zsh', '-f', '-i'],
      'autoload -U compinit; compinit -u -D; eval "$(axf completions zsh)"',
    ),
  { skip: IS_WINDOWS },
);

testWith(
  'fish',
  'fish offers paths and values',
  async () => {
    const script =
      'axf completions fish | source; complete -C "axf run repo "; complete -C "axf run release --mode "';
    const { stdout } = await succeeded(
      start('fish', ['--no-config', '-c', script], withAxf(await project())),
    );
    assert.deepEqual(stdout.trim().split('\n'), ['status', 'fast:ish', HOSTILE]);
  },
  { skip: IS_WINDOWS },
);
