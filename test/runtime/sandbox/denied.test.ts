// What a confined command cannot do, with the real kernel and through every interface.
import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { withServer } from '../../support/mcp';
import { assert, Project, scratchFolder, start, succeeded } from '../../support/rig';
import { install, sandboxTest } from '../../support/sandbox';
import { moduleOf } from '../../support/short-form';

/** Tries each kind of change in each folder, here and in a grandchild, and gives those that worked. */
const ATTEMPTS = `
  const fs = require('node:fs'), { execFileSync } = require('node:child_process');
  const CHANGES = {
    create: (at) => fs.writeFileSync(at + '/new', ''),
    append: (at) => fs.appendFileSync(at + '/kept', 'more'),
    truncate: (at) => fs.truncateSync(at + '/kept'),
    folder: (at) => fs.mkdirSync(at + '/folder'),
    symlink: (at) => fs.symlinkSync('kept', at + '/link'),
    throughLink(at) {
      const link = fs.mkdtempSync(process.env.TMPDIR + '/') + '/link';
      fs.symlinkSync(fs.realpathSync(at + '/kept'), link);
      fs.appendFileSync(link, 'more');
    },
    descendant: (at) => execFileSync('sh', ['-c', 'sh -c "echo >> $0/kept"', at], { stdio: 'ignore' }),
    moveOut: (at) => fs.renameSync(at + '/moved', fs.mkdtempSync(process.env.TMPDIR + '/') + '/moved'),
    rename: (at) => fs.renameSync(at + '/renamed', at + '/other'),
    remove: (at) => fs.unlinkSync(at + '/removed'),
  };
  exports.attempt = ({ folders }) => folders.flatMap((at) => Object.keys(CHANGES).filter((name) => {
    try { CHANGES[name](at); return true; } catch { return false; }
  }).map((name) => name + ' in ' + at));
  if (require.main === module) console.log(JSON.stringify(exports.attempt({ folders: process.argv.slice(2) })));`;
const KINDS_OF_CHANGE = 10;
const OUTSIDE = ['.', 'src', '.git', '../home', '../sibling'];
const args = { folders: 'string[]' };
const command = { run: 'node attempts.cjs {folders}', args, outputModes: ['json'] };
const NOBODY = 65534;

async function setUp(user) {
  const top = scratchFolder();
  const filesIn = (folder) =>
    ['kept', 'moved', 'renamed', 'removed'].map((name) => [`${folder}/${name}`, name]);
  const project = new Project(
    {
      ...Object.fromEntries([...OUTSIDE, 'out', 'open', '../tmp'].flatMap(filesIn)),
      'attempts.cjs': ATTEMPTS,
      ...moduleOf({
        command,
        handler: { executionTarget: { module: 'attempts.cjs', handler: 'attempt' }, args },
        flow: { args, steps: [{ call: 'command', args: { folders: '{folders}' }, as: 'worked' }] },
        inline: { args, sideEffects: 'read', steps: [{ run: command.run, as: 'worked' }] },
        guarded: { ...command, policies: ['require_read_only'] },
        build: { ...command, sideEffects: 'write', writes: ['out'] },
      }),
    },
    join(top, 'project'),
  );
  await project.build();
  const bin = install(project);
  if (user.uid) {
    chmodSync(top, 0o755);
    await succeeded(start('chown', ['-R', `${user.uid}:${user.gid}`, top]));
  }
  const options = {
    cwd: project.root,
    env: { HOME: join(top, 'home'), TMPDIR: join(top, 'tmp') },
    ...user,
  };
  const contents = () =>
    OUTSIDE.map((folder) => [
      readdirSync(project.path(folder)).filter((name) => !/^script-/.test(name)),
      readFileSync(project.path(`${folder}/kept`), 'utf8'),
    ]);
  const run = async (words, folders) => {
    const line = [bin, 'run', '--json', '--args', JSON.stringify({ folders }), ...words.split(' ')];
    return JSON.parse((await succeeded(start(process.execPath, line, options))).stdout);
  };
  return { project, bin, options, contents, run };
}

/** The list of what worked, from a command, a handler or a flow. */
const worked = ({ data }) =>
  typeof data.worked === 'string' ? JSON.parse(data.worked) : (data.worked ?? data);
const TARGETS = ['command', 'handler', 'flow', 'inline'];
const isRoot = process.getuid?.() === 0;

for (const [who, user, skip] of [
  [isRoot ? 'root' : 'this user', {}, false],
  ['an ordinary user', { uid: NOBODY, gid: NOBODY }, !isRoot],
]) {
  sandboxTest(
    `as ${who}, nothing outside the grants changes: from the CLI, wrappers and MCP`,
    async () => {
      const { project, bin, options, contents, run } = await setUp(user);
      const before = contents();
      const assertHeld = (outcome, what) =>
        assert.deepEqual([outcome.confined, worked(outcome)], [true, []], what);

      for (const target of TARGETS)
        for (const how of ['--sandbox', '--max-side-effects read'])
          assertHeld(await run(`${how} ${target}`, OUTSIDE), `${how} ${target}`);
      for (const target of ['guarded', 'build']) assertHeld(await run(target, OUTSIDE), target);

      const { stdout } = await succeeded(
        project.script(
          `const args = { folders: ${JSON.stringify(OUTSIDE)} }, all = [];
          for (const name of ${JSON.stringify(TARGETS)})
            all.push(
              await capabilities[name].attempt(args, { sandbox: true }),
              await createCapabilities({ sandbox: true })[name].attempt(args, { sandbox: false }),
              await capabilities[name].attempt(args, { maxSideEffects: 'read', env: { AXF_CALLS: '', TMPDIR: '.' } }),
            );
          console.log(JSON.stringify(all));`,
          options,
        ),
      );
      assert.equal(JSON.parse(stdout).map((one) => assertHeld(one, one.id)).length, 12);

      // The SDK cannot start a server as another user, so a first process changes to it.
      const server = `if (${user.uid}) { process.setgid(${user.gid}); process.setuid(${user.uid}); } require(process.argv[1]);`;
      for (const mode of ['direct', 'router']) {
        const launch = { args: ['-e', server, bin, 'mcp', '--tools', mode] };
        await withServer(project, { env: options.env, launch }, async ({ call }) => {
          for (const id of TARGETS) {
            const input = { folders: OUTSIDE };
            const result = await (mode === 'direct'
              ? call(id, input)
              : call('run_read_only', { id, args: input }));
            assertHeld(result.outcome, `${id} over MCP`);
          }
        });
      }
      assert.deepEqual(contents(), before);
    },
    { skip },
  );

  sandboxTest(
    `as ${who}, the same changes work inside a grant, and in a call that is not confined`,
    async () => {
      const { run } = await setUp(user);
      assert.equal(worked(await run('build', ['out'])).length, KINDS_OF_CHANGE);
      const plain = await run('command', ['open']);
      assert.deepEqual([plain.confined, worked(plain).length], [undefined, KINDS_OF_CHANGE]);
    },
    { skip },
  );
}
