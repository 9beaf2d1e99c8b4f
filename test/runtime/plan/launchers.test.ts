import { checkFileWords } from '../../../runtime/plan/powershell';
import { sendExactlyOrRefuse } from '../../support/awkward-words';
import { testWith } from '../../support/needs-program';
import { WORDS } from '../../support/processes';
import {
  argsSchema,
  assert,
  built,
  IS_WINDOWS,
  manifest,
  manifests,
  once,
  test,
} from '../../support/rig';

const launched = (id, command, args, path, fields = WORDS) =>
  manifest(`workspace.${id}`, {
    executionTarget: { launcher: { command, args }, target: { path: `my tools/${path}` } },
    ...fields,
  });
const FILE = ['-NoProfile', '-File'];
const project = once(() =>
  built({
    ...manifests(
      launched('node', 'node', [], 'args.cjs'),
      launched('sh', 'sh', ['-eu'], 'args.sh'),
      launched('python3', 'python3', ['-I'], 'args.py'),
      launched('pwsh', 'pwsh', FILE, 'args.ps1'),
      launched('named', 'pwsh', FILE, 'named.ps1', {
        argsSchema: argsSchema({ url: { type: 'string' }, force: { type: 'boolean' } }),
        argMap: { url: '-Url', force: '-Force' },
      }),
    ),
    'my tools/args.cjs': 'console.log(JSON.stringify(process.argv.slice(2)))',
    'my tools/args.sh': 'exec node "$(dirname "$0")/args.cjs" "$@"',
    'my tools/args.py': 'import json, sys; print(json.dumps(sys.argv[1:]))',
    'my tools/args.ps1':
      'ConvertTo-Json -Compress -EscapeHandling EscapeNonAscii -InputObject @($args)',
    'my tools/named.ps1': 'param([string]$Url, [switch]$Force)\n"$Url $Force"\nexit 3',
  }),
);

for (const launcher of ['node', 'sh', 'python3']) {
  // On Windows, sh and python3 are whatever Git and the Store put there.
  const skip = IS_WINDOWS && launcher !== 'node';
  testWith(
    launcher,
    `${launcher} gets 500 awkward words exactly`,
    async () => {
      assert.deepEqual(await sendExactlyOrRefuse(await project(), launcher, 500), []);
    },
    { skip },
  );
}

testWith('pwsh', 'pwsh -File gets them exactly, but for those that are refused', async () => {
  const refused = await sendExactlyOrRefuse(await project(), 'pwsh', 500);
  assert.deepEqual(refused.slice(0, 4), ['--%', '--k=a:b', '–-%', '-a ']);
  assert.ok(refused.length < 15, `${refused.length} were refused`);
});

testWith(
  'pwsh',
  "pwsh -File binds named parameters, and returns the script's exit code",
  async () => {
    const { exit, stdout } = await (await project()).json([
      'run',
      'named',
      '--url',
      'a://b c',
      '--force',
    ]);
    assert.deepEqual([exit, stdout.trim()], [3, 'a://b c True']);
  },
);

test('a value never becomes PowerShell code', () => {
  const check = (command, options, text) => () =>
    checkFileWords([...options.map((text) => ({ text })), { text, argument: 'name' }], command);
  const asCode = { code: 'unsafe_argument', message: /^`name` would become part of the code/ };
  for (const text of ['a; b', '$HOME', 'a b', '']) {
    assert.throws(check('pwsh', ['-NoProfile', '-Command', 'Get-Item'], text), asCode);
    assert.throws(check('pwsh', ['-c', 'Get-Item', '-File'], text), asCode);
    assert.throws(check('powershell.exe', ['b.ps1'], text), asCode);
    assert.doesNotThrow(check('powershell.exe', ['-File', 'b.ps1', '-c'], text));
    assert.doesNotThrow(check('pwsh', ['b.ps1'], text));
  }
  assert.doesNotThrow(check('pwsh', ['-Command', 'Get-Item'], 'src/a-b.txt'));
});
