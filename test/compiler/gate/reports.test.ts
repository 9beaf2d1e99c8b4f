import { argsSchema, assert, manifest, manifests, once, Project, test } from '../../support/rig';
import { codes, commit, repository } from './support';

const ODD = 'a|b `c` <img src=x> [l](http://x) @team\n::error::100%\n# h \x1b[31m';
const choice = (...values) => ({ argsSchema: argsSchema({ env: { enum: values } }) });

const changed = once(async () => {
  const top = await repository({});
  const project = new Project(
    {
      ...manifests(manifest('workspace.gone'), manifest('workspace.old')),
      'manifests/a,b%.json': manifest('workspace.go', choice('test', 'dev')),
    },
    top.path('apps/web'),
  );
  await commit(top);
  return project.write({
    'axf.workspace.json': {
      gate: {
        waivers: [{ rule: 'capability-removed', capability: 'workspace.gone', reason: ODD }],
      },
    },
    'manifests/workspace.gone.json': null,
    'manifests/a,b%.json': manifest('workspace.go', choice('test', 'prod', ODD)),
    ...manifests(
      manifest('workspace.fresh', { summary: ODD }),
      manifest('workspace.old', { lifecycleState: 'deprecated' }),
    ),
  });
});
const report = async (format) => (await changed()).axf(`build --against HEAD --format ${format}`);

test('text has every finding, and no control character', async () => {
  const { code, stdout, stderr } = await report('text');
  assert.equal(code, 1);
  assert.match(stdout, /3 capabilities/);
  assert.match(
    stderr,
    /^error\[argument-narrowed\]: `workspace.go`: the argument `env` can no longer be `"dev"`$/m,
  );
  assert.match(stderr, /The gate against HEAD failed with 1 error, 1 warning, 1 waived\n$/);
  assert.ok(!stderr.includes('\x1b') && !/^::/m.test(stderr));
});

test('--format json is --json', async () => {
  const document = JSON.parse((await report('json')).stdout);
  assert.deepEqual(document, await (await changed()).json('build --against HEAD'));
  assert.deepEqual(Object.keys(document), ['ok', 'diagnostics']);
  assert.deepEqual(codes(document), [
    'argument-narrowed',
    'argument-widened',
    'arrives-active',
    'capability-deprecated',
    'capability-removed',
  ]);
  assert.equal((await (await changed()).json('build --format github')).exit, 2);
});

test('github has one command for each finding, with paths from the top of the repository', async () => {
  const { code, stdout, stderr } = await report('github');
  const lines = stdout.trimEnd().split('\n');
  assert.deepEqual([code, stderr, lines.length], [1, '', 6]);
  assert.match(lines[0], /^::notice .*waived in this change: .*@team%0A::error::100%25%0A# h/);
  assert.match(
    stdout,
    /^::error file=apps\/web\/manifests\/a%2Cb%25\.json,line=\d+,col=\d+,title=axf argument-narrowed::.*%0Ahelp: /m,
  );
});

test("markdown leads with what callers can now do, and users' text stays text", async () => {
  const { code, stdout } = await report('markdown');
  assert.equal(code, 1);
  assert.deepEqual(stdout.match(/^#.*/gm), [
    '## axf build failed with 1 error, 1 warning, 1 waived',
    ...['What callers can now do', 'Errors', 'Waived', 'Warnings', 'Other changes'].map(
      (title) => `### ${title}`,
    ),
  ]);
  assert.match(
    stdout.split('###')[1],
    /`env` can now be `"prod"`.*`workspace.fresh`: new and active/s,
  );
  const outsideCode = stdout.replace(/\\./g, '').replace(/(`+).*?\1/g, '');
  assert.doesNotMatch(outsideCode, /<img|\[l\]|@team|http:|`/);
});

test("each format carries the compiler's errors too", async () => {
  const project = new Project({ 'manifests/a.json': '{ "id" }' });
  assert.match(
    (await project.axf('build --format github')).stdout,
    /^::error file=.*manifests\/a\.json,line=1,col=8,title=axf invalid-json::/,
  );
  assert.match(
    (await project.axf('build --format markdown')).stdout,
    /the gate did not run.*\*\*invalid-json\*\*/s,
  );
});
