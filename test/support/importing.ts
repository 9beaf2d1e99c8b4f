import { delimiter, join } from 'node:path';
import picomatch from 'picomatch';
import { testWith } from './needs-program';
import { assert, IS_WINDOWS, Project, REPOSITORY } from './rig';

const PATH = `${process.env.PATH}${delimiter}${join(REPOSITORY, 'node_modules/.bin')}`;

/** Values that a shell, a template or an option parser would change. */
export const AWKWARD = [
  'a b',
  '',
  "it's",
  '"q"',
  '$HOME',
  '`id`',
  'a; touch x',
  '*',
  'a=b',
  'é\\',
  'x\ny',
];

/** A program for tasks to run: it prints its words as JSON. */
export const SHOW = { 'show.js': "console.log('SHOWN' + JSON.stringify(process.argv.slice(2)))" };

/** The tasks in these tests are written for a POSIX shell. */
export function toolTest(tool, name, body) {
  testWith(tool, name, body, { skip: IS_WINDOWS });
}

/** A folder that is no axf project yet. */
export function folderWith(files) {
  return new Project({ 'axf.workspace.json': null, ...files });
}

export async function imported(files) {
  const project = folderWith({ ...SHOW, ...files });
  const report = await project.json('import');
  assert.equal(report.exit, 0, JSON.stringify(report));
  return Object.assign(project, { report });
}

export function catalogOf(project) {
  return JSON.parse(project.read('generated/catalog.json')).capabilities;
}

export function skipsOf({ skipped }) {
  return Object.fromEntries(skipped.map(({ task, reason }) => [task, reason]));
}

/** Runs a draft through its real runner. `shown` is what show.js was last given. */
export async function call(project, path, args = {}, { env = {}, cwd = project.root } = {}) {
  const result = await project.json(
    ['run', '--any-lifecycle', '--yes', '--args', JSON.stringify(args), path],
    { env: { ...runnerEnvironment(project), ...env }, cwd },
  );
  return { ...result, exit: result.exit, shown: shownIn(result.data ?? result.stdout).at(-1) };
}

export async function assertShows(project, path, args, expected) {
  const result = await call(project, path, args);
  assert.deepEqual(result.shown, expected, JSON.stringify(result));
}

export async function assertRefuses(project, path, args) {
  const { error, exit } = await call(project, path, args);
  assert.deepEqual([error?.code, exit], ['invalid_args', 125], JSON.stringify(args));
}

/** What a reader makes of files that are only in memory. The first is the runner's own. */
export function tasksIn(reader, texts) {
  const read = (name) => texts[name];
  const find = (globs) =>
    Object.keys(texts).filter((name) => picomatch.isMatch(name, globs, { dot: true }));
  return reader.read({ read, readAnyBytes: read, find }, Object.keys(texts)[0]).tasks;
}

/** What the real runners need in order to work offline, and without a question. */
export function runnerEnvironment(project) {
  return {
    PATH,
    MISE_OFFLINE: '1',
    MISE_TRUSTED_CONFIG_PATHS: project.root,
    // Task colours its own lines when CI is set, even into a pipe.
    NO_COLOR: '1',
    MISE_STATE_DIR: project.path('.state'),
    MISE_CACHE_DIR: project.path('.cache'),
  };
}

/** The words of each time that show.js ran. */
export function shownIn(output) {
  return Array.from(output.matchAll(/^SHOWN(.*)/gm), ([, words]) => JSON.parse(words));
}
