// `axf init` tells git, Prettier and Biome which files are generated.
import { join } from 'node:path';
import { folderWith } from '../../support/importing';
import { assert, Project, REPOSITORY, start, succeeded, test } from '../../support/rig';

const UNFORMATTED = '{"a":   1}';
const MARK = '/generated/** linguist-generated';

const withBiome = (range) => ({ devDependencies: { '@biomejs/biome': range } });

/** Runs `axf init` twice, and returns what the first run printed. The second must change nothing. */
async function init(project) {
  const first = await succeeded(project.axf('init'));
  const after = project.snapshot('.');
  assert.deepEqual([(await project.json('init')).files, project.snapshot('.')], [[], after]);
  return first;
}

/** The files that the real Biome would format, but for manifests and those in the root. */
async function formattedByBiome(project) {
  const biome = join(REPOSITORY, 'node_modules/@biomejs/biome/bin/biome');
  const words = [biome, 'format', '--reporter=github', '--max-diagnostics=none', '.'];
  const { stdout } = await start(process.execPath, words, { cwd: project.root });
  return Array.from(stdout.matchAll(/file=(.*?),line/g), ([, path]) => path.replaceAll('\\', '/'))
    .map((path) => path.replace(`${project.root.replaceAll('\\', '/')}/`, ''))
    .filter((name) => name.includes('/') && !name.startsWith('manifests/'))
    .sort();
}

async function generatedForGit(project) {
  const names = Object.keys(project.snapshot('.'));
  await project.git('init');
  const { stdout } = await project.git('check-attr', 'linguist-generated', '--', ...names);
  return stdout.match(/^.*(?=: linguist-generated: set$)/gm);
}

test('a project without formatters gets only the mark for git', async () => {
  const project = folderWith({
    'package.json': { description: 'A prettier shop' },
    'a/generated/b': '',
  });
  assert.deepEqual((await init(project)).stdout.match(/(?<=^Wrote ).*/gm), [
    'axf.workspace.json',
    'manifests/hello.json',
    '.gitattributes',
  ]);
  assert.deepEqual(await generatedForGit(project), Object.keys(project.snapshot()));
});

test('an existing project is set up too, with its BOM and line ends kept', async () => {
  const project = new Project({
    '.gitattributes': '* text=auto\r\ngenerated/ linguist-generated',
    '.prettierignore': '\uFEFF# generated\r\n./generated\r\n',
  });
  await init(project);
  assert.deepEqual(
    [project.read('.gitattributes'), project.read('.prettierignore')],
    [
      `* text=auto\r\ngenerated/ linguist-generated\r\n${MARK}\r\n`,
      '\uFEFF# generated\r\n./generated\r\n/generated/\r\n',
    ],
  );
});

test('only the first import sets up, and not in a dry run', async () => {
  const scripts = { a: 'prettier --check .' };
  const project = folderWith({ 'package.json': { scripts } });
  const files = [
    'axf.workspace.json',
    'manifests/npm.module.json',
    '.gitattributes',
    '.prettierignore',
  ];
  assert.deepEqual((await project.json('import --dry-run')).files, files);
  assert.deepEqual(Object.keys(project.snapshot('.')), ['package.json']);
  assert.deepEqual((await project.json('import')).files, files);
  project.write({ '.prettierignore': null, 'package.json': { scripts: { ...scripts, b: 'b' } } });
  assert.deepEqual((await project.json('import')).files, ['manifests/npm.module.json']);
});

for (const files of [
  { '.prettierrc.yaml': '' },
  { 'prettier.config.mjs': '' },
  { 'package.json': { devDependencies: { prettier: '^3' } } },
]) {
  test(`Prettier is known by ${Object.keys(files)}`, async () => {
    const project = folderWith(files);
    await succeeded(project.axf('init'));
    assert.equal(project.read('.prettierignore'), '/generated/\n');
  });
}

test('what the user has already decided stands', async () => {
  const files = {
    '.gitattributes': 'generated/** -diff linguist-generated=false',
    '.prettierignore': 'generated',
    'biome.json': '{"files":{"includes":["**","!!**/generated"]}}',
  };
  const project = new Project(files);
  await init(project);
  for (const [name, text] of Object.entries(files)) assert.equal(project.read(name), text);
});

for (const [title, before, after, others] of [
  [
    'a list with comments',
    '\uFEFF{\r\n\t// mine\r\n\t"files": {\r\n\t\t"includes": [\r\n\t\t\t"**",\r\n\t\t\t"!dist" // built\r\n\t\t]\r\n\t},\r\n}',
    '\uFEFF{\r\n\t// mine\r\n\t"files": {\r\n\t\t"includes": [\r\n\t\t\t"**",\r\n\t\t\t"!dist", // built\r\n\t\t\t"!generated"\r\n\t\t]\r\n\t},\r\n}',
  ],
  [
    'a base that has a list',
    '{ "extends": ["./base.json"] }',
    '{ "extends": ["./base.json"], "files": { "includes": ["!generated"] } }',
    { 'base.json': { files: { includes: ['**', '!dist'] } } },
  ],
  [
    'a package as a base that has none',
    '{ "extends": ["shared/biome"], "files": {} }',
    '{ "extends": ["shared/biome"], "files": { "includes": ["**", "!generated"] } }',
    {
      'node_modules/shared/package.json': { name: 'shared', exports: { './biome': './b.json' } },
      'node_modules/shared/b.json': {},
      dist: null,
    },
  ],
  [
    'no settings',
    null,
    '{ "files": { "includes": ["**", "!generated"] } }\n',
    { 'package.json': withBiome('^2.3.0'), dist: null },
  ],
]) {
  test(`Biome 2 with ${title} skips the output, and nothing else`, async () => {
    const name = before === null ? 'biome.json' : 'biome.jsonc';
    const sources = { 'src/generated/a.json': UNFORMATTED, 'dist/b.json': UNFORMATTED };
    const project = folderWith({ [name]: before, ...sources, ...others });
    await init(project);
    assert.equal(project.read(name), after);
    assert.deepEqual(await formattedByBiome(project), ['src/generated/a.json']);
  });
}

for (const [title, files, expected] of [
  [
    'its list',
    { 'biome.json': '{"files":{"ignore":[]}}' },
    '{"files":{"ignore":["generated/**"]}}',
  ],
  [
    'its schema',
    { 'biome.json': '{\n  "$schema": "https://biomejs.dev/schemas/1.9.4/schema.json"\n}' },
    '{\n  "$schema": "https://biomejs.dev/schemas/1.9.4/schema.json",\n  "files": { "ignore": ["generated/**"] }\n}',
  ],
  [
    'the installed package',
    { 'biome.json': '{}', 'node_modules/@biomejs/biome/package.json': { version: '1.9.4' } },
    '{ "files": { "ignore": ["generated/**"] } }',
  ],
  [
    'package.json',
    { 'biome.json': '{}', 'package.json': withBiome('2.0.6') },
    '{ "files": { "includes": ["**", "!generated/**"] } }',
  ],
]) {
  test(`an older Biome is known by ${title}`, async () => {
    const project = folderWith(files);
    await init(project);
    assert.equal(project.read('biome.json'), expected);
  });
}

test("in an output folder with an odd name and users' files, only axf's are marked", async () => {
  const project = new Project({
    'axf.workspace.json': { outDir: 'my [src]' },
    'my [src]/mine.json': UNFORMATTED,
    'biome.json': {},
  });
  await init(project);
  assert.deepEqual(await formattedByBiome(project), ['my [src]/mine.json']);
  assert.deepEqual(
    await generatedForGit(project),
    Object.keys(project.snapshot('my [src]')).filter((name) => !name.endsWith('mine.json')),
  );
});

for (const [name, content, reason] of [
  ['biome.json', '{ "files": ', /does not hold a JSON object/],
  ['biome.json', '{ "files": { "includes": "**" } }', /is not a list/],
  ['biome.json', '{ "files": { "includes": null } }', /is not a list/],
  ['biome.json', '{ "extends": ["not-installed"] }', /extends `not-installed`/],
  ['.prettierignore', Buffer.from('# caf\xe9', 'latin1'), /not UTF-8/],
]) {
  test(`${name} with ${content} is left alone, with a warning`, async () => {
    const project = folderWith({ [name]: content });
    const { stderr } = await init(project);
    assert.match(stderr, new RegExp(`^warning: ${name} was left as it is: .* ignore generated/`));
    assert.match(stderr, reason);
    assert.equal(project.read(name), `${content}`);
  });
}

test('settings above the project are neither edited nor hidden by new ones', async () => {
  const project = folderWith({ 'biome.json': '{}', 'app/axf.workspace.json': {} });
  const { stderr } = await succeeded(project.axf('init', { cwd: project.path('app') }));
  assert.match(stderr, /folder above the project/);
  assert.deepEqual([project.read('biome.json'), project.has('app/biome.json')], ['{}', false]);
});
