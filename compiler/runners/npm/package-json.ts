import { posix } from 'node:path';
import type { Agent } from 'package-manager-detector';
import type { JsonObject } from '../../../runtime/base/api';
import { own } from '../../../runtime/base/json-value';
import { oneLine } from '../../../runtime/base/text';
import { allTexts, jsonIn, objectOf, textOf, textsOf, yamlIn } from '../data';
import {
  type Call,
  type Files,
  nameMatcher,
  type Reader,
  reachable,
  restParameter,
  type Task,
} from '../reader';

const ROOT_FILE = 'package.json';
const RUNNERS = ['npm', 'pnpm', 'yarn', 'bun'] as const;
const LIFECYCLE =
  /^((pre|post)?(install|uninstall|prepare)|(pre|post)(pack|publish|version)|prepublishOnly|dependencies|pnpm:devPreinstall)$/;
const RUNS_SCRIPTS = /\b(p?npm|yarn|bun|node --run|run-[sp]|npm-run-all2?|concurrently)\b(.*)/s;

export const packageJson: Reader = {
  runners: RUNNERS,
  read(files, file) {
    const names = file === undefined ? [ROOT_FILE, ...workspaceFiles(files)] : [file];
    return [...new Set(names)].flatMap((name) => scriptsOf(name, files));
  },
};

function contentsOf(file: string, files: Files): JsonObject {
  return jsonIn(file, files.read(file) ?? '{}');
}

function workspaceFiles(files: Files): string[] {
  const { workspaces } = contentsOf(ROOT_FILE, files);
  const patterns = files.packageManager?.startsWith('pnpm')
    ? yamlIn('pnpm-workspace.yaml', files.read('pnpm-workspace.yaml') ?? '').packages
    : (objectOf(workspaces).packages ?? workspaces);
  return files.find(
    textsOf(patterns).map((pattern) =>
      pattern.replace(/^(!?)(.*)/s, (_, not, folder) => not + posix.join('.', folder, ROOT_FILE)),
    ),
  );
}

function scriptsOf(file: string, files: Files): Task[] {
  const contents = contentsOf(file, files);
  const scripts = objectOf(contents.scripts);
  const folder = posix.dirname(file);
  const cwd = folder === '.' ? undefined : folder;
  const agent = files.packageManager ?? 'npm';
  const runner = RUNNERS.find((name) => agent.startsWith(name)) ?? 'npm';
  const descriptions = objectOf(
    contents['scripts-info'] ?? contents.scriptsComments ?? objectOf(contents.ntl).descriptions,
  );
  const wireit = (name: string): JsonObject => objectOf(own(objectOf(contents.wireit), name));
  const next = (name: string): string[] => {
    const called = RUNS_SCRIPTS.exec(`${scripts[name]}`)?.[2]?.split(/[\s;&|()'"]+/) ?? [];
    const tests = [...called, ...allTexts(wireit(name).dependencies)].map((word) =>
      nameMatcher(word.replace(/^(p?npm|yarn|bun):/, '')),
    );
    return Object.keys(scripts).filter(
      (other) => hookOwner(other) === name || tests.some((test) => test(other)),
    );
  };

  return Object.entries(scripts).map(([task, script]) => ({
    runner,
    file,
    task,
    group: cwd && posix.basename(textOf(contents.name) ?? cwd),
    description:
      textOf(own(descriptions, task)) ??
      textOf(wireit(task).description) ??
      `Run \`${oneLine(`${script}`)}\``,
    skip: reasonToSkip(task, scripts),
    body: () =>
      JSON.stringify(
        reachable([task], next)
          .sort()
          .map((name) => [name, scripts[name], { ...wireit(name), description: undefined }]),
      ),
    call: (): Call => ({
      command: runner,
      args: runWords(agent, task, files),
      cwd,
      parameters: [restParameter('More words for the script')],
    }),
  }));
}

function hookOwner(name: string): string | undefined {
  return /^(?:pre|post)(.+)/s.exec(name)?.[1];
}

function reasonToSkip(name: string, scripts: JsonObject): string | undefined {
  const owner = hookOwner(name);
  if (/^(\/|#|-|\s*$)/.test(name) || !textOf(scripts[name])) return 'a comment, not a script';
  if (LIFECYCLE.test(name)) return 'the package manager runs it by itself';
  if (owner !== undefined && Object.hasOwn(scripts, owner)) return `a hook of \`${owner}\``;
  return undefined;
}

/** Without a `--`, npm, Yarn 1 and bun take some of the script's words. The others would pass it on. */
function runWords(agent: Agent, script: string, files: Files): string[] {
  const isBerry =
    agent === 'yarn@berry' || (agent === 'yarn' && files.read('.yarnrc.yml') !== undefined);
  const passesOn = isBerry || (agent.startsWith('pnpm') && agent !== 'pnpm@6');
  return passesOn ? ['run', script] : ['run', script, '--'];
}
