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
  built({
    ...manifests(
      manifest('global.ship.it', {
        summary: 'Ship a release',
        executionTarget: { command: 'no-such-program', args: ['go'] },
        sideEffects: 'destructive',
        argsSchema: argsSchema(
          {
            stage: { enum: ['dev', 'prod'], description: 'Where to' },
            retries: { type: 'integer', default: 1, maximum: 5 },
            region: { type: 'string' },
            verify: { type: 'boolean' },
            tag: { type: 'string' },
          },
          ['stage', 'tag'],
        ),
        argMap: { tag: { position: 0 } },
        defaults: { verify: true },
        examples: ['axf run ship it v1 --stage dev'],
      }),
    ),
    'manifests/ci.mount.json': {
      toolspace: 'ci',
      policies: ['require_workspace_binding'],
      moduleMounts: {
        ship: {
          source: 'global.ship',
          capabilities: ['it'],
          defaults: { region: 'eu' },
          fixed: { stage: 'dev' },
        },
      },
    },
  }),
);

test('inspect --json has the entry at the top level, and a plan even when nothing resolves', async () => {
  const { exit, id, summary, policies, launchPlan } = await (await project()).json(
    'inspect ship it',
  );
  assert.deepEqual(
    [exit, id, summary, policies],
    [0, 'global.ship.it', 'Ship a release', ['require_confirmation']],
  );
  assert.deepEqual(
    [launchPlan.command, launchPlan.argsPrefix, launchPlan.resolvedCommand],
    ['no-such-program', ['go'], null],
  );
});

test('inspect says where each default and policy came from', async () => {
  const { stdout } = await succeeded((await project()).axf('inspect ci ship it'));
  for (const line of [
    /retries +1 +default, from the schema in manifests\/global\.ship\.it\.json/,
    /verify +true +default, from manifests\/global\.ship\.it\.json/,
    /region +"eu" +default, from manifests\/ci\.mount\.json/,
    /stage +"dev" +fixed by manifests\/ci\.mount\.json/,
    /require_workspace_binding +from the mount file of its toolspace/,
    /require_confirmation +from its side effects/,
  ]) {
    assert.match(stdout, line);
  }
});

test("a capability's help comes from its schema", async () => {
  const { stdout } = await succeeded((await project()).axf('run ship it --help'));
  assert.equal(
    stdout,
    `Ship a release
global.ship.it, active, side effects: destructive
It asks for confirmation, unless --yes comes before the path.

Usage
  axf run ship it --stage <stage> [options] <tag>

Arguments
  --stage <"dev" | "prod">  Where to (required)
  --retries <integer>       (default 1; at most 5)
  --region <string>
  --[no-]verify             (default true)
  --tag <string>            (required)

Examples
  axf run ship it v1 --stage dev

See \`axf run --help\` for axf's own options.
`,
  );
});

test('every command has help', async () => {
  const here = await project();
  const commands = [
    ...(await succeeded(here.axf('--help'))).stdout.matchAll(/^ {2}([a-z]+) {2,}/gm),
  ].map(([, name]) => name);
  assert.equal(commands.length, 14);
  for (const name of commands)
    assert.match(
      (await succeeded(here.axf([name, '--help']))).stdout,
      new RegExp(`Usage\\n  axf ${name}`),
    );
  assert.match((await succeeded(here.axf('--version'))).stdout, /^\d+\.\d+\.\d+\n$/);
});

test('build, list, inspect and help run no generated code', async () => {
  const here = await project();
  const { sealedText } = await import('../../../runtime/catalog/entry');
  const name = 'generated/axf/global.ship.it.json';
  const { content } = JSON.parse(here.read(name));
  here.write({
    [name]: sealedText(JSON.stringify({ ...content, validators: { args: 'process.exit(77)' } })),
  });
  assert.equal((await here.axf('run --dry-run ship it v1 --stage dev')).code, 77);
  for (const line of ['inspect ship it', 'run ship it --help', 'list', 'build'])
    await succeeded(here.axf(line));
});
