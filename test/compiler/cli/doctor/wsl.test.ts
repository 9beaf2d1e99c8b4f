import { examine } from '../../../../compiler/cli/doctor/examine';
import { formatSymptoms } from '../../../../compiler/cli/doctor/text';
import { detectWsl } from '../../../../compiler/cli/doctor/wsl';
import { fakeHost, PROGRAM } from '../../../support/fake-host';
import { assert, test } from '../../../support/rig';

const kernel = (release, ...mounts) => ({
  '/proc/sys/kernel/osrelease': `${release}\n`,
  '/proc/mounts': ['/dev/sdc / ext4 rw 0 0', ...mounts, ''].join('\n'),
});
const ninep = (folder) =>
  `C:\\134 ${folder} 9p rw,noatime,aname=drvfs;path=C:\\;uid=1000;symlinkroot=/mnt/,trans=fd 0 0`;
const STANDARD = '5.15.167.4-microsoft-standard-WSL2';
const WSL1 = kernel('4.4.0-19041-Microsoft', 'C:\\134 /mnt/c drvfs rw,noatime 0 0');
const WSL2 = kernel(
  STANDARD,
  'none /mnt/wsl tmpfs rw 0 0',
  'drivers /usr/lib/wsl/drivers 9p ro,aname=drivers 0 0',
  ninep('/mnt/c'),
  ninep('/mnt/wsl/docker/x'),
  '/dev/sdd /mnt/d ext4 rw 0 0',
);
const CUSTOM_ROOT = kernel(STANDARD, ninep('/my\\040windows/c'));
const programs = (...paths) => Object.fromEntries(paths.map((path) => [path, PROGRAM]));

for (const [name, host, version] of [
  ['WSL 1', { files: WSL1 }, 1],
  ['WSL 2', { files: WSL2 }, 2],
  ['WSL 2 under systemd', { files: WSL2, env: { container: 'wsl' } }, 2],
  ...[
    '/proc/sys/fs/binfmt_misc/WSLInterop',
    '/proc/sys/fs/binfmt_misc/WSLInterop-late',
    '/run/WSL/1_interop',
  ].map((file) => [
    `a custom kernel with ${file}`,
    { files: { ...kernel('6.6.0-custom'), [file]: '' } },
    2,
  ]),
  ['plain Linux', { files: kernel('6.8.0-azure', 'share /mnt/c virtiofs rw 0 0') }, undefined],
  ['Docker on WSL', { files: { ...WSL2, '/.dockerenv': '' } }, undefined],
  ['Podman on WSL', { files: { ...WSL2, '/run/.containerenv': '' } }, undefined],
  ['a pod on WSL', { files: { ...WSL2, '/proc/1/cgroup': '0::/kubepods/x' } }, undefined],
]) {
  test(`${name} is ${version ? `WSL ${version}` : 'not WSL'}`, () => {
    assert.equal(detectWsl(fakeHost(host))?.version, version);
  });
}

for (const [name, files, onWindows, onLinux] of [
  ['drvfs', WSL1, ['/mnt/c', '/mnt/c/x'], ['/mnt/cdrom/x', '/usr/bin']],
  [
    '9p',
    WSL2,
    ['/mnt/c/x'],
    ['/mnt/d/x', '/mnt/wsl/x', '/mnt/wsl/docker/x/y', '/usr/lib/wsl/drivers/x'],
  ],
  [
    'virtiofs',
    kernel(STANDARD, 'drvfsC0 /mnt/c virtiofs rw 0 0', '/dev/sdd /mnt/c/linux ext4 rw 0 0'),
    ['/mnt/c/x'],
    ['/mnt/c/linux/x'],
  ],
  ['a custom automount root', CUSTOM_ROOT, ['/my windows/c/x'], ['/mnt/c/x', '/my windows/x']],
  [
    'no drive in the mount table',
    kernel(STANDARD),
    ['/mnt/c/x', '/mnt/z'],
    ['/mnt/wsl/x', '/mnt/data'],
  ],
]) {
  test(`Windows drives with ${name}`, () => {
    const { isOnWindows } = detectWsl(fakeHost({ files }));
    assert.deepEqual([...onWindows, ...onLinux].filter(isOnWindows), onWindows);
  });
}

function doctor({ files, PATH = '/usr/bin:/mnt/c/nodejs', env, ...rest }, ...targets) {
  const host = fakeHost({
    files: { ...WSL2, ...programs('/usr/bin/node'), ...files },
    env: { PATH, ...env },
    ...rest,
  });
  const capabilities = targets.map((executionTarget, n) => ({
    id: `workspace.n${n}`,
    adapterType: 'cli',
    lifecycleState: 'active',
    policies: [],
    origin: {},
    executionTarget,
  }));
  return examine(
    host,
    { state: 'fresh', capabilities, findings: [] },
    { ...host, sandbox: { kind: 'landlock' } },
  );
}
const codes = ({ findings }) => findings.map(({ code }) => code);

test('Windows folders on PATH, and no lex, are nothing to report', () => {
  const report = doctor(
    { files: programs('/usr/bin/npm', '/mnt/c/nodejs/npm') },
    { command: 'npm' },
  );
  assert.deepEqual([report.host.wsl, report.findings], [{ version: 2, drives: ['/mnt/c'] }, []]);
});

test('a Linux node with npm only under /mnt/c is named once, with the fix', () => {
  const { ok, findings } = doctor(
    { files: programs('/mnt/c/nodejs/npm') },
    { command: 'npm' },
    { command: 'npm' },
  );
  assert.equal(ok, true);
  assert.equal(
    formatSymptoms(findings, false, (_, text) => text),
    `
warning[wsl_windows_command]: \`npm\` is on a Windows drive: /mnt/c/nodejs/npm
  affects: workspace.n0, workspace.n1
  fix: install Node.js inside this distribution, with its npm, and put its folder before /mnt/c/nodejs on PATH

0 errors, 1 warning
`,
  );
});

test('the same files inside Docker give no warning', () => {
  assert.deepEqual(codes(doctor({ files: programs('/mnt/c/nodejs/npm', '/.dockerenv') })), []);
});

test('axf, node, npm and lex are each checked, under a custom automount root too', () => {
  const tools = ['axf', 'node', 'npm', 'lex'];
  const files = {
    ...CUSTOM_ROOT,
    ...programs(...tools.map((name) => `/my windows/c/bin/${name}`)),
  };
  const { findings } = doctor({ files, PATH: '/my windows/c/bin:/usr/bin' });
  assert.deepEqual(
    findings.map(({ message }) => message.split('`')[1]),
    tools,
  );
  assert.equal(findings[1].fix, 'put /usr/bin before /my windows/c/bin on PATH');
});

test('a symlink across the boundary is followed, either way', () => {
  const files = programs('/mnt/c/Git/git.exe');
  const links = { '/usr/bin/git': '/mnt/c/Git/git.exe', '/mnt/c/nodejs/npm': '/usr/bin/node' };
  const { findings } = doctor({ files, links }, { command: 'git' });
  assert.deepEqual(
    findings.map(({ message }) => message),
    ['`git` is on a Windows drive: /usr/bin/git, which leads to /mnt/c/Git/git.exe'],
  );
});

test("a launcher's target on a Windows drive is reported", () => {
  const target = { launcher: { command: 'node' }, target: { path: 'x.js', fromEnv: 'X_HOME' } };
  const report = doctor({ files: { '/mnt/c/x/x.js': '' }, env: { X_HOME: '/mnt/c/x' } }, target);
  assert.deepEqual(codes(report), ['wsl_windows_target']);
  assert.match(report.findings[0].message, /\/mnt\/c\/x\/x.js/);
});

test('a project on a Windows drive is one finding, not one for each script', () => {
  const host = {
    files: programs('/mnt/c/repo/a', '/mnt/c/repo/node_modules/.bin/tsc'),
    projectRoot: '/mnt/c/repo',
  };
  const { findings } = doctor(
    host,
    { target: { path: 'a' } },
    { command: 'tsc' },
    { command: 'node' },
  );
  assert.deepEqual(
    findings.map(({ capabilities }) => capabilities),
    [['workspace.n0', 'workspace.n1']],
  );
});

test('an install on a Windows drive needs a Linux entry point beside it', () => {
  const installRoot = '/mnt/c/npm/node_modules/axf-compiler';
  assert.deepEqual(codes(doctor({ installRoot })), ['wsl_no_native_entry']);
  assert.deepEqual(codes(doctor({ installRoot, files: programs('/srv/axf/bin/axf.js') })), []);
  const linked = {
    installRoot,
    files: programs(`${installRoot}/bin/axf.js`),
    links: { '/srv/axf': installRoot },
  };
  assert.deepEqual(codes(doctor(linked)), ['wsl_no_native_entry']);
});
