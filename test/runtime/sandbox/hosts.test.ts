// Hosts with no sandbox, with an old kernel, and macOS.
import { renameSync } from 'node:fs';
import { checkSandbox } from '../../../compiler/cli/doctor/check-sandbox';
import { planGrants } from '../../../runtime/plan/sandbox/grants';
import { launcherWords } from '../../../runtime/plan/sandbox/launcher-words';
import { fakeHost } from '../../support/fake-host';
import { withServer } from '../../support/mcp';
import { assert, built, start, succeeded, test } from '../../support/rig';
import { install, LAUNCHER, landlockTest } from '../../support/sandbox';
import { moduleOf } from '../../support/short-form';

const touch = (fields = {}) => ({ script: 'echo said >&2; touch made', ...fields });
const FILES = moduleOf({
  read: touch(),
  declares: touch({ writes: ['out'] }),
  required: touch({ policies: ['require_sandbox'] }),
  late: { sideEffects: 'write', steps: [{ run: 'touch early' }, 'required'] },
});

/** `launcher` is a script that stands in for the real one, which it finds at "$0.real". */
async function installed(launcher) {
  const project = await built(FILES);
  const bin = install(project, { withLauncher: launcher !== undefined });
  if (launcher) {
    renameSync(project.path(LAUNCHER), project.path(`${LAUNCHER}.real`));
    project.write({ [LAUNCHER]: `#!/bin/sh\n${launcher}\n` });
  }
  const json = async (line) => {
    const [command, ...words] = line.split(' ');
    const { stdout, code } = await start(process.execPath, [bin, command, '--json', ...words], {
      cwd: project.root,
    });
    return { ...JSON.parse(stdout), exit: code };
  };
  const serve = (body) =>
    withServer(project, { client: '1.x', launch: { args: [bin, 'mcp'] } }, body);
  return { project, json, serve };
}

for (const [host, launcher, reason] of [
  ['without the launcher', undefined, /is not installed/],
  [
    'whose kernel lacks Landlock',
    'echo "landlock-run: landlock is not enforced" >&2; exit 125',
    /kernel does not enforce/,
  ],
]) {
  landlockTest(
    `on a host ${host}, calls run unconfined, or are refused if they must be confined`,
    async () => {
      const { project, json, serve } = await installed(launcher);
      for (const line of ['run required', 'run --sandbox read', 'run late']) {
        const { error, exit } = await json(line);
        assert.deepEqual([error.code, exit], ['sandbox_unavailable', 125], line);
        assert.match(error.message, reason);
      }
      await succeeded(
        project.script(
          "assert.equal((await capabilities.read.attempt({}, { sandbox: true })).error.code, 'sandbox_unavailable')",
        ),
      );
      assert.deepEqual([project.has('made'), project.has('early')], [false, false]);

      const { ok, confined } = await json('run declares');
      assert.deepEqual([ok, confined, project.has('made')], [true, undefined, true]);
      assert.equal((await json('inspect required')).launchPlan.sandbox, null);
      const doctor = await json('doctor');
      assert.deepEqual(
        [
          doctor.host.sandbox,
          ...doctor.findings.map(
            ({ severity, code, capabilities }) => `${severity} ${code} ${capabilities}`,
          ),
        ],
        [null, 'error sandbox_unavailable workspace.required', 'warning sandbox_unavailable '],
      );
      await serve(async (session) => {
        const { outcome } = await session.call('read');
        assert.deepEqual([outcome.ok, outcome.confined], [true, undefined]);
        assert.match(session.log, /^warning: this host has no sandbox/);
      });
    },
  );
}

landlockTest(
  'on an old kernel, the launcher’s notice is in no result; one probe serves a process',
  async () => {
    const { project, json, serve } = await installed(`
    if [ "$1" = --probe ]; then echo >>"$0.probes"; echo "landlock: partially enforced (older ABI)"; exit; fi
    echo "landlock-run: partial enforcement (older Landlock ABI)" >&2
    exec "$0.real" "$@"`);
    const probes = () => project.read(`${LAUNCHER}.probes`).length;
    await serve(async ({ call }) => {
      for (const name of ['read', 'declares', 'required'])
        assert.match((await call(name)).outcome.stderr, /^said\ntouch: /);
    });
    assert.equal(probes(), 1);
    await succeeded(
      project.script(`
      let text = '';
      await capabilities.required.attempt({}, { onStderr: (more) => (text += more) });
      assert.match(text, /^said/);
      await capabilities.late.attempt();`),
    );
    assert.equal(probes(), 2);
    assert.match((await json('run declares')).stderr, /^said/);
  },
);

test('doctor warns of a kernel that does not hold truncation', () => {
  const codes = (release) =>
    checkSandbox({ kind: 'landlock', isPartial: true }, [], release).map(({ code }) => code);
  assert.deepEqual(['5.15.0-91', '6.1.0', '6.2.0', '6.8.0-45'].map(codes), [
    ['sandbox_partial'],
    ['sandbox_partial'],
    [],
    [],
  ]);
});

test('on macOS, each folder is a real path, and is a parameter and no part of the rules', () => {
  const odd = 'out") (allow file-write*) ("';
  const host = fakeHost({
    platform: 'darwin',
    folders: ['/private/var/T', '/checkout/node_modules'],
    links: { '/var': '/private/var' },
    env: { TMPDIR: '/var/T/' },
  });
  const machine = { kind: 'seatbelt', userId: 501, home: '/Users/a', destination: host.realPath };
  const request = {
    declared: [odd, '~/Library/Caches/go-build', '/Users'],
    isReader: true,
    cwd: '/checkout',
    sources: { settings: {}, files: [] },
  };
  const {
    writable: [temp, ...others],
    withheld,
  } = planGrants(request, host, machine);
  assert.match(temp, /^\/private\/var\/T\/axf-501\/\w{12}$/);
  assert.deepEqual(others, [
    `/checkout/${odd}`,
    '/Users/a/Library/Caches/go-build',
    ...['.cache', '.vite', '.vite-temp', '.vitest'].map((name) => `/checkout/node_modules/${name}`),
  ]);
  assert.deepEqual(withheld, ['/Users is or holds the home folder']);

  const [option, rules, ...rest] = launcherWords('seatbelt', [temp, others[0]]);
  assert.deepEqual(
    [option, ...rest],
    ['-p', '-D', `WRITABLE_0=${temp}`, '-D', `WRITABLE_1=/checkout/${odd}`, '--'],
  );
  assert.match(rules, /^\(version 1\)\n\(allow default\)\n\(deny file-write\*\)\n/);
  assert.match(rules, /\(allow file-write\* \(subpath \(param "WRITABLE_1"\)\)\)/);
  assert.doesNotMatch(rules, /checkout/);
});
