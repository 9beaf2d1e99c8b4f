import { mkdirSync, symlinkSync } from 'node:fs';
import { parse as parseToml } from 'smol-toml';
import { withServer } from '../../support/mcp';
import { assert, built, manifest, manifests, Project, REPOSITORY, test } from '../../support/rig';
import { moduleOf } from '../../support/short-form';

const BIN = 'node_modules/axf-compiler/dist/axf.cjs';
// biome-ignore lint/suspicious/noTemplateCurlyInString: the editor's variable
const FOLDER = '${workspaceFolder}';
const OWN =
  '"AXF_MAX_SIDE_EFFECTS", "AXF_CALLS", "AXF_PROJECT_ROOT", "AXF_EXECUTION_ROOT", "XDG_STATE_HOME"';
const repository = (files = {}) => new Project({ '.git/HEAD': '', ...files });

test('each client gets an entry that starts the server, and a repeat changes nothing', async () => {
  const project = (
    await built(manifests(manifest('toolspace.ci.lint'), manifest('workspace.other')))
  ).link();
  for (const [client, file, key] of [
    ['claude', '.mcp.json', 'mcpServers'],
    ['cursor', '.cursor/mcp.json', 'mcpServers'],
    ['vscode', '.vscode/mcp.json', 'servers'],
    ['gemini', '.gemini/settings.json', 'mcpServers'],
    ['codex', '.codex/config.toml', 'mcp_servers'],
  ]) {
    assert.equal((await project.json(`mcp install ${client} --toolspace ci`)).change, 'added');
    const text = project.read(file);
    assert.ok(!text.includes(project.root) && !/npx|dlx/.test(text), text);
    const { command, args } = (client === 'codex' ? parseToml : JSON.parse)(text)[key].axf;
    const launch = {
      command,
      args: args.map((word) => word.replace(FOLDER, project.root)),
      cwd: text.includes(FOLDER) ? REPOSITORY : project.path('manifests'),
    };
    assert.deepEqual(await withServer(project, { client: '1.x', launch }, ({ names }) => names()), [
      'ci_lint',
    ]);
    if (client === 'claude') {
      const options = {
        client: '1.x',
        launch: { ...launch, cwd: REPOSITORY },
        env: { CLAUDE_PROJECT_DIR: project.root },
      };
      assert.deepEqual(await withServer(project, options, ({ names }) => names()), ['ci_lint']);
    }
    // Without the option, too: a repeat never drops a fence.
    assert.equal((await project.json(`mcp install ${client}`)).change, 'unchanged');
    assert.equal(project.read(file), text);
  }
  const typo = await project.json('mcp install claude --toolspace cj');
  assert.deepEqual([typo.exit, typo.error.hint], [2, 'did you mean `ci`?']);
});

test('a global install, pnpm and a hoisted install', async () => {
  const start = async (project, options) => {
    const { command, args } = await project.json('mcp install cursor', options);
    return [command, ...args.slice(0, -2)];
  };
  assert.deepEqual(await start(repository()), ['axf', 'mcp']);

  const store = 'node_modules/.pnpm/axf-compiler@1.0.0/node_modules/axf-compiler';
  const pnpm = repository({ [`${store}/dist/axf.cjs`]: '', 'apps/web/axf.workspace.json': {} });
  symlinkSync(pnpm.path(store), pnpm.path('node_modules/axf-compiler'), 'junction');
  assert.deepEqual(await start(pnpm), ['node', `${FOLDER}/${BIN}`, 'mcp']);
  const below = { cwd: pnpm.path('apps/web') };
  assert.deepEqual(await start(pnpm, below), ['node', `${FOLDER}/../../${BIN}`, 'mcp']);
  mkdirSync(pnpm.path('apps/web/.git'));
  assert.deepEqual(await start(pnpm, below), ['axf', 'mcp']);
});

test('JSON keeps its BOM, line ends, indent, comments and other keys', async () => {
  const before = [
    '\uFEFF// Café',
    '{',
    '\t"mcpServers": {',
    '\t\t/* theirs */',
    '\t\t"db": {"command":"db",  "args":["a"]}, // keep',
    '\t},',
    '\t"big": 12345678901234567890',
    '}',
    '',
  ];
  const project = repository({ '.mcp.json': before.join('\r\n') });
  assert.match(
    (await project.json('mcp install claude')).warning,
    /plain JSON.*a comment on line 1/,
  );
  const added = ['\t\t"axf": {', '\t\t\t"command": "axf",', '\t\t\t"args": ["mcp"]', '\t\t},'];
  assert.equal(project.read('.mcp.json'), before.toSpliced(5, 0, ...added).join('\r\n'));
});

test('an entry is updated in place: npx goes, and its other fields and options stay', async () => {
  const axf = {
    command: 'npx',
    args: ['-y', 'axf', 'mcp', '--tools=direct', '--max-side-effects', 'write'],
    env: { A: '1' },
  };
  const project = repository({ '.mcp.json': { mcpServers: { axf } } });
  assert.equal(
    (await project.json('mcp install claude --max-side-effects read')).change,
    'updated',
  );
  await project.json('mcp install claude --name second');
  assert.deepEqual(JSON.parse(project.read('.mcp.json')).mcpServers, {
    axf: { ...axf, command: 'axf', args: ['mcp', '--tools=direct', '--max-side-effects', 'read'] },
    second: { command: 'axf', args: ['mcp'] },
  });
});

test('TOML keeps all but its own values', async () => {
  const file = '.codex/config.toml';
  const toml = (command, args, variables) =>
    `\uFEFF# mine\nwhen = 2027-01-02\n\n[mcp_servers."axf"] # ours\nenv_vars = ${variables}\ncommand = ${command} # why\nargs = ${args}\ntool_timeout_sec = 600\n\n[other]\nargs = []\n`.replaceAll(
      '\n',
      '\r\n',
    );
  const project = repository({ [file]: toml("'npx'", '[\n  "axf",\n  "mcp",\n]', '["MINE"]') });
  await project.json('mcp install codex --tools router');
  assert.equal(
    project.read(file),
    toml('"axf"', '[ "mcp", "--tools", "router" ]', `[ "MINE", ${OWN} ]`),
  );

  project.write({ [file]: 'model = "x" # last' });
  await project.json('mcp install codex');
  assert.equal(
    project.read(file),
    `model = "x" # last\n\n[mcp_servers.axf]\ncommand = "axf"\nargs = [ "mcp" ]\ntool_timeout_sec = 900\nenv_vars = [ ${OWN} ]\n`,
  );

  const other = '[mcp_servers.db]\ntool_timeout_sec = 1\nenv_vars = []\n';
  project.write({ [file]: `[mcp_servers.axf]\ncommand = "axf"\nargs = ["mcp"]\n${other}` });
  await project.json('mcp install codex');
  assert.equal(parseToml(project.read(file)).mcp_servers.axf.tool_timeout_sec, 900);
  assert.ok(project.read(file).endsWith(other));
});

test('a file with nothing or only a comment in it is filled, and laid out well', async () => {
  const filled =
    '{\n  "mcpServers": {\n    "axf": {\n      "command": "axf",\n      "args": ["mcp"]\n    }\n  }\n}\n';
  for (const [before, after] of [
    ['', filled],
    ['{}\n', filled],
    ['{\n  "mcpServers": {}\n}\n', filled],
    ['// later', `// later\n${filled}`],
  ]) {
    const project = repository({ '.mcp.json': before });
    await project.json('mcp install claude');
    assert.equal(project.read('.mcp.json'), after);
  }
});

test('a file that cannot be read or edited safely is left alone', async () => {
  const project = repository();
  for (const [client, content, reason] of [
    ['claude', '{\n"mcpServers": {', /not JSON.*line 2/],
    ['claude', '[]', /not hold an object/],
    ['claude', '{ "mcpServers": [] }', /`mcpServers` is not an object/],
    ['claude', '{ "mcpServers": {}, "mcpServers": {} }', /without loss/],
    ['claude', '{ "mcpServers": { "axf": { "url": "http://localhost" } } }', /is not `axf mcp`/],
    [
      'claude',
      '{ "mcpServers": { "axf": { "command": "npx", "args": ["axf", /* why */ "mcp"] } } }',
      /without loss/,
    ],
    ['claude', Buffer.from('\uFEFF{}', 'utf16le'), /not UTF-8/],
    ['gemini', '// fine\n{ "a": [1,\n] }', /gemini cannot read it.*trailing comma on line 2/],
    ['codex', 'a = 1\nb =\n', /line 2/],
    ['codex', 'mcp_servers = { db = { command = "db" } }\n', /without loss/],
  ]) {
    const file = {
      claude: '.mcp.json',
      codex: '.codex/config.toml',
      gemini: '.gemini/settings.json',
    }[client];
    const before = project.write({ [file]: content }).read(file);
    const { exit, error } = await project.json(`mcp install ${client}`);
    assert.match(error?.message, reason);
    assert.deepEqual([exit, project.read(file)], [1, before]);
  }
});

test('a wrong call writes nothing', async () => {
  const project = repository();
  for (const line of [
    'install',
    'install cluade',
    'instal claude',
    'install claude x',
    'install claude --name a.b',
    'install claude --execution-root .',
  ])
    assert.equal((await project.json(`mcp ${line}`)).exit, 2, line);
  assert.ok(!project.has('.mcp.json'));
});

test('an entry passes on the variables that its client would hold back', async () => {
  const tool = { executionTarget: { target: { path: 'a', fromEnv: 'TOOL_HOME' } } };
  const project = await built(
    moduleOf({
      tool: { ...tool, private: true },
      flow: { steps: ['tool'] },
      issues: {
        run: 'node -p process.env.GIVEN',
        args: { 'token?': 'string = $API_TOKEN' },
        env: { GIVEN: '{token}' },
      },
      deploy: { run: 'true {to}', args: { to: 'string = $DEPLOY_KEY' }, sideEffects: 'write' },
    }),
  );
  await project.json('mcp install codex --max-side-effects read');
  const { env_vars } = parseToml(project.read('.codex/config.toml')).mcp_servers.axf;
  assert.deepEqual(
    [env_vars[0], ...env_vars.slice(5)],
    ['AXF_MAX_SIDE_EFFECTS', 'API_TOKEN', 'TOOL_HOME'],
  );
  await project.json('mcp install gemini');
  const { env } = JSON.parse(project.read('.gemini/settings.json')).mcpServers.axf;
  assert.deepEqual(env, { API_TOKEN: '$API_TOKEN', DEPLOY_KEY: '$DEPLOY_KEY' });
  // As when the client has found nothing to put in their place.
  await withServer(project, { env }, async ({ call }) =>
    assert.equal((await call('issues')).text, 'undefined\n'),
  );
});

test('a name or a number of tools that the client cannot take is refused', async () => {
  const long = 'a'.repeat(54);
  const project = await built(moduleOf({ [long]: { run: 'true' } }));
  for (const [words, refusal] of [
    ['claude', undefined],
    ['claude --name four', /57 characters/],
    ['claude --name four --tools router', undefined],
    ['cursor --name sixsix', undefined],
    ['cursor --name seven77', /60 characters/],
    ['gemini --name ninenine9', undefined],
    ['gemini --name tenten1010', /63 characters/],
    ['gemini --name a_b', /allows no `_`/],
  ])
    assert.match(
      (await project.json(`mcp install ${words}`)).error?.message ?? '',
      refusal ?? /^$/,
      words,
    );
  const many = await built(
    moduleOf(
      Object.fromEntries(Array.from({ length: 127 }, (_, at) => [`c${at}`, { run: 'true' }])),
    ),
  );
  assert.match(
    (await many.json('mcp install vscode --tools direct')).error.message,
    /128 tools.* 129/,
  );
  assert.equal((await many.json('mcp install vscode')).change, 'added');
});
