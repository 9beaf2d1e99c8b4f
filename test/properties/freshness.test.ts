// After any edit, and after any clean merge, a call does what a fresh build would do or is refused.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import * as fc from 'fast-check';
import { build } from '../../compiler';
import { findEntry } from '../../compiler/catalog/find-entry';
import { readCatalog } from '../../compiler/catalog/read-catalog';
import { Offer } from '../../compiler/mcp/offer';
import { BuiltProject } from '../../runtime/catalog/built-project';
import { entryReader } from '../../runtime/wrappers/entries';
import { assert, cleanEnvironment, once, Project, scratchFolder, test } from '../support/rig';

const entry = (name) => ({ summary: `Does ${name}`, executionTarget: { args: [name] } });
const single = (id) => ({
  id,
  summary: id,
  executionTarget: { command: 'true' },
  sideEffects: 'read',
  lifecycleState: 'active',
});
const [REPO, BOX, PROD, PACK] = [
  'manifests/repo.module.json',
  'manifests/box.mount.json',
  'manifests/prod.json',
  'pack/manifests/tool.json',
];
const WORKSPACE = 'axf.workspace.json';
const NAMES = ['a', 'c', 'e', 'g', 'i'];
const SOURCES = {
  [WORKSPACE]: { packs: ['./pack'], prefer: ['workspace.tool'] },
  [REPO]: {
    module: 'workspace.repo',
    shared: {
      executionTarget: { command: 'echo' },
      argsSchema: { properties: { n: { type: 'integer' } } },
      sideEffects: 'read',
      lifecycleState: 'active',
    },
    capabilities: Object.fromEntries(NAMES.map((name) => [name, entry(name)])),
  },
  [BOX]: {
    toolspace: 'box',
    moduleMounts: { repo: { source: 'workspace.repo', capabilities: ['a', 'g'] } },
  },
  [PROD]: single('toolspace.prod.deploy'),
  [PACK]: single('global.tool'),
  'manifests/tool.json': single('workspace.tool'),
  'manifests/zone.json': single('workspace.zone'),
};

const inEntry = (change) => (files, name) => change(files[REPO]?.capabilities[name] ?? {});
const inMount = (change) => (files, name) =>
  change(files[BOX]?.moduleMounts.repo ?? { capabilities: [] }, name);
const toggled = (list, item) =>
  list.includes(item) ? list.filter((one) => one !== item) : [...list, item].sort();
const EDITS = {
  summary: inEntry((one) => Object.assign(one, { summary: 'Another' })),
  destructive: inEntry((one) => Object.assign(one, { sideEffects: 'destructive' })),
  draft: inEntry((one) => Object.assign(one, { lifecycleState: 'draft' })),
  words: inEntry((one) => Object.assign(one, { executionTarget: { args: ['--force'] } })),
  addEntry: (files, name) =>
    Object.assign(files[REPO]?.capabilities ?? {}, { [`${name}2`]: entry(name) }),
  removeEntry: (files, name) => delete files[REPO]?.capabilities[name],
  shared: (files) => Object.assign(files[REPO]?.shared ?? {}, { timeoutMs: 5 }),
  renameFile: (files) =>
    Object.assign(files, {
      'manifests/zone.json': null,
      'manifests/z.json': single('workspace.zone'),
    }),
  removeFile: (files) => Object.assign(files, { [PROD]: null }),
  mountOrUnmount: inMount((mount, name) =>
    Object.assign(mount, { capabilities: toggled(mount.capabilities, name) }),
  ),
  fix: inMount((mount) => Object.assign(mount, { fixed: { n: 1 } })),
  mountPolicy: inMount((mount) => Object.assign(mount, { policies: ['require_confirmation'] })),
  toolspacePolicy: (files) =>
    Object.assign(files[BOX] ?? {}, { policies: ['require_workspace_binding'] }),
  removeMount: (files) => Object.assign(files, { [BOX]: null }),
  newMount: (files) =>
    Object.assign(files, {
      'manifests/new/p.mount.json': { toolspace: 'prod', policies: ['require_confirmation'] },
    }),
  mountProd: (files) =>
    Object.assign(files[BOX]?.moduleMounts ?? {}, {
      up: { source: 'toolspace.prod', capabilities: ['deploy'] },
    }),
  packEdit: (files) => Object.assign(files[PACK], { sideEffects: 'write' }),
  dropPack: (files) => delete files[WORKSPACE].packs,
  preferOther: (files) => Object.assign(files[WORKSPACE], { prefer: ['global.tool'] }),
  preferNone: (files) => delete files[WORKSPACE].prefer,
  preferNewRival(files) {
    files['manifests/rival.json'] = single('global.zone');
    files[WORKSPACE].prefer = [...(files[WORKSPACE].prefer ?? []), 'global.zone'];
  },
  exclude: (files) =>
    Object.assign(files[WORKSPACE], { include: ['manifests/**/*.json', '!**/prod.json'] }),
  excludeMounts: (files) =>
    Object.assign(files[WORKSPACE], { include: ['manifests/**/*.json', '!**/*.mount.json'] }),
};
/** Two branches can each add one of these, and so give one short path to two IDs. */
const RIVALS = {
  addGlobal: (files) => Object.assign(files, { 'manifests/n1.json': single('global.new') }),
  addWorkspace: (files) => Object.assign(files, { 'manifests/n2.json': single('workspace.new') }),
};
const ALL = { ...EDITS, ...RIVALS };
const editsOf = (names, maxLength) =>
  fc.array(fc.tuple(fc.constantFrom(...names), fc.constantFrom(...NAMES)), {
    minLength: 1,
    maxLength,
  });

function edited(edits) {
  const files = structuredClone(SOURCES);
  for (const [edit, name] of edits) ALL[edit](files, name);
  return files;
}

const original = once(async () => {
  const project = new Project(SOURCES);
  const { ok, catalog } = await build({ projectRoot: project.root });
  assert.ok(ok);
  return { project, catalog };
});

function copyOf({ root }) {
  const copy = new Project();
  cpSync(root, copy.root, { recursive: true, filter: (path) => !path.endsWith('.git') });
  return copy;
}

/** What a call goes by. Where it came from, and which IDs contest its path, decide nothing in it. */
const meaningOf = (capability) =>
  JSON.parse(JSON.stringify({ ...capability, origin: undefined, rivals: undefined }));

/** Gives the result of `read`, or `stale`; any other refusal stands for itself. */
function outcomeOf(read) {
  try {
    return read();
  } catch (error) {
    if (!error.code) throw error;
    return error.code === 'stale_catalog' ? 'stale' : error.code;
  }
}

const wrappersOf = ({ root }, catalog) => {
  const pathless = Object.values(catalog.capabilities).flatMap(({ id, path }) =>
    path === null ? id : [],
  );
  const url = pathToFileURL(`${root}/generated/index.mjs`).href;
  const read = entryReader(
    { formatVersion: catalog.formatVersion, url, outDir: 'generated', marked: true, pathless },
    false,
  );
  return (id) => read(id, root).capability;
};

/** Holds every interface to a fresh build of the same sources, and counts the calls that went through. */
async function compareWithFreshBuild(project, ids, wrappers, seen) {
  const fresh = copyOf(project);
  const { catalog } = await build({ projectRoot: fresh.root });
  // Sources with an error have no fresh build to compare with.
  fc.pre(catalog !== undefined);
  const hold = (what, actual, expected) => {
    seen[actual === 'stale' ? 'stale' : 'right']++;
    if (actual !== 'stale') assert.deepEqual(actual, expected, what);
  };
  const run = ({ root }, name) =>
    outcomeOf(() => meaningOf(findEntry(new BuiltProject(root), [name]).entry.capability));
  for (const id of new Set([...ids, ...Object.keys(catalog.capabilities)])) {
    for (const name of [id, id.slice(id.indexOf('.') + 1)])
      hold(`run ${name}`, run(project, name), run(fresh, name));
    if (ids.includes(id))
      hold(
        `wrapper ${id}`,
        outcomeOf(() => meaningOf(wrappers(id))),
        run(fresh, id),
      );
  }
  const list = ({ root }) => outcomeOf(() => readCatalog(new BuiltProject(root)).map(meaningOf));
  hold('list', list(project), list(fresh));
  const offer = new Offer(new BuiltProject(project.root), { toolspaces: [], ceiling: undefined });
  for (const tool of offer.fresh(offer.capabilities))
    hold(`tool ${tool.id}`, meaningOf(tool), run(fresh, tool.id));
}

test('after any edit, each call does what a fresh build would do, or is refused as stale', async () => {
  const { project: start, catalog } = await original();
  const ids = Object.keys(catalog.capabilities);
  const seen = { stale: 0, right: 0 };
  await fc.assert(
    fc.property(editsOf(Object.keys(EDITS), 3), async (edits) => {
      const project = copyOf(start);
      const wrappers = wrappersOf(project, catalog);
      // As in a process that has already called them all.
      ids.forEach(wrappers);
      await compareWithFreshBuild(project.write(edited(edits)), ids, wrappers, seen);
    }),
    { seed: 12, numRuns: 100 },
  );
  assert.ok(seen.stale > 500 && seen.right > 2000, JSON.stringify(seen));
});

test('an edit makes stale only the capabilities whose declarations it changes', async () => {
  const { project: start, catalog } = await original();
  const local = [
    'summary',
    'destructive',
    'draft',
    'words',
    'addEntry',
    'mountOrUnmount',
    'packEdit',
    'exclude',
    'removeFile',
    'newMount',
    'mountProd',
  ];
  const layouts = [
    (value) => JSON.stringify(value),
    (value) => `\uFEFF// note\r\n${JSON.stringify(value, null, '\t').replace(/\n}$/, ',\n}')}`,
  ];
  await fc.assert(
    fc.property(editsOf(local, 2), fc.constantFrom(...layouts), async (edits, layout) => {
      const files = Object.entries(edited(edits)).map(([name, value]) => [
        name,
        value && layout(Object.fromEntries(Object.entries(value).reverse())),
      ]);
      const project = copyOf(start).write(Object.fromEntries(files));
      const fresh = (await build({ projectRoot: project.root, check: true })).catalog;
      fc.pre(fresh !== undefined);
      for (const [id, before] of Object.entries(catalog.capabilities)) {
        const isSame =
          JSON.stringify(meaningOf(before)) ===
          JSON.stringify(meaningOf(fresh.capabilities[id] ?? {}));
        assert.equal(
          outcomeOf(() => findEntry(new BuiltProject(project.root), [id]) && 'fresh'),
          isSame ? 'fresh' : 'stale',
          id,
        );
      }
    }),
    { seed: 13, numRuns: 40 },
  );
});

test('and so after any clean merge of two built branches', async () => {
  const options = { cwd: scratchFolder(), env: cleanEnvironment(), stdio: 'ignore' };
  const words = (line) => [
    '-c',
    'user.name=t',
    '-c',
    'user.email=t@example.com',
    '-c',
    'commit.gpgsign=false',
    '-c',
    'core.autocrlf=false',
    ...line.split(' '),
  ];
  const git = (...lines) => lines.map((line) => execFileSync('git', words(line), options));
  const project = new Project(SOURCES, options.cwd);
  await build({ projectRoot: project.root });
  git('init -q', 'add -A', 'commit -qm base', 'tag base');
  const seen = { stale: 0, right: 0, merges: 0 };
  const branch = editsOf(Object.keys(ALL), 1);
  const examples = [
    [[['mountOrUnmount', 'c']], [['destructive', 'c']]],
    [[['newMount', 'a']], [['mountProd', 'a']]],
    [[['addGlobal', 'a']], [['addWorkspace', 'a']]],
  ];
  await fc.assert(
    fc.property(branch, branch, async (ours, theirs) => {
      for (const [index, edits] of [ours, theirs].entries()) {
        git('reset -q --hard', 'clean -fdq', `checkout -q -B b${index} base`);
        fc.pre((await build({ projectRoot: project.write(edited(edits)).root })).ok);
        git('add -A', 'commit -q --allow-empty -m change');
      }
      fc.pre(spawnSync('git', words('merge -q --no-edit b0'), options).status === 0);
      seen.merges++;
      const catalog = JSON.parse(project.read('generated/catalog.json'));
      await compareWithFreshBuild(
        project,
        Object.keys(catalog.capabilities),
        wrappersOf(project, catalog),
        seen,
      );
    }),
    { seed: 14, numRuns: 40, examples },
  );
  assert.ok(seen.merges >= 40 && seen.stale > 5 && seen.right > 1000, JSON.stringify(seen));
});
