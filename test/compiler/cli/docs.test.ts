import {
  argsSchema,
  assert,
  built,
  manifest,
  manifests,
  once,
  succeeded,
  test,
} from '../../support/rig';

const project = once(() =>
  built(
    manifests(
      manifest('workspace.repo.show-log', {
        summary: 'Show <b>the</b> log\n<!-- axf:end -->',
        argsSchema: argsSchema({ mode: { enum: ['a', 'b'], description: 'One | other' } }, [
          'mode',
        ]),
        recommendedFor: ['validation'],
      }),
      manifest('workspace.later', { lifecycleState: 'draft' }),
    ),
  ),
);

test('the reference lists released capabilities, with their text as text', async () => {
  const { stdout } = await succeeded((await project()).axf('docs'));
  assert.ok(stdout.includes('- TypeScript: `capabilities.repo.showLog()`'));
  assert.ok(stdout.includes('| `--mode` | `"a" \\| "b"` | One \\| other (required) |'));
  assert.doesNotMatch(stdout, /<b>|later/);
  assert.match((await (await project()).axf('docs --all')).stdout, /## later/);
});

test('--out replaces only a file that axf wrote', async () => {
  const here = (await project()).write({ 'README.md': 'mine' });
  assert.equal((await here.axf('docs --out README.md')).code, 2);
  assert.equal(here.read('README.md'), 'mine');
  assert.equal((await here.axf('docs --out docs/commands.md --check')).code, 1);
  for (const line of ['--all', '', '--check'])
    await succeeded(here.axf(`docs --out docs/commands.md ${line}`));
  assert.equal(here.read('docs/commands.md'), (await here.axf('docs')).stdout);
});

test('--agents keeps one block current, and all else as it was', async () => {
  const [before, after] = ['\uFEFF# Café\r\n\r\n', '\r\n\r\nMine $& too\r\n'];
  const here = (await project()).write({
    'AGENTS.md': `${before}<!-- axf:start -->\r\nold\r\n<!-- axf:end -->${after}`,
  });
  assert.equal((await here.axf('docs --agents --check')).code, 1);
  await succeeded(here.axf('docs --agents'));
  const text = here.read('AGENTS.md');
  assert.ok(
    text.startsWith(before) &&
      text.endsWith(after) &&
      text.includes('`axf run repo show-log --mode <mode>`'),
  );
  assert.doesNotMatch(text, /old|[^\r]\n/);
  assert.deepEqual((await here.json('docs --agents')).files, [
    { file: 'AGENTS.md', changed: false },
  ]);

  here.write({ 'AGENTS.md': 'No block yet' });
  await succeeded(here.axf('docs --agents'));
  assert.match(here.read('AGENTS.md'), /^No block yet\n\n<!-- axf:start -->\n/);
  here.write({ 'AGENTS.md': '<!-- axf:start -->\nnever closed\n' });
  assert.equal((await here.axf('docs --agents')).code, 2);
  assert.equal(here.read('AGENTS.md'), '<!-- axf:start -->\nnever closed\n');
});
