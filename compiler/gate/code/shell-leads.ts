// The files and the tasks that shell text names. Any word may, so this errs towards too many.
import { join, posix, win32 } from 'node:path';
import { projectFile, readText } from '../../../runtime/base/disk';
import { programName, unwrapped } from '../../build/resolve/short/code-guards';
import { type Command, scriptIn } from '../../runners/shell/commands';
import { UNKNOWN } from '../../runners/shell/marks';
import type { FileChanges } from './file-changes';
import type { Lead, ShellLead } from './lead';
import { pythonFiles, pythonImports } from './python-imports';
import { runnerLeads } from './runner-leads';
import type { TaskChanges } from './task-changes';

const SCRIPT_NAME = /\.([cm]?[jt]sx?|(ba|z|fi)?sh|py|rb|pl|php|lua|go|ps1|cmd|bat)$/i;
const MOST_FOLDERS = 16;

export function shellLeads(
  { code, folder }: ShellLead,
  files: FileChanges,
  tasks: TaskChanges,
): Lead[] {
  const commands: Pick<Command, 'words' | 'assignments' | 'inputs'>[] =
    typeof code === 'string'
      ? [...new Set([code, withKnownValues(code)])].flatMap(commandsIn)
      : [{ words: code, assignments: [], inputs: [] }];
  const searched = commands
    .flatMap(({ assignments, words }) => [...assignments, ...words])
    .flatMap((word) => (word.startsWith('PATH=') ? word.slice(5).split(':') : []))
    .filter((path) => !path.endsWith(UNKNOWN));
  // A `cd` may hold for a subshell only, so each folder so far stays a candidate.
  let folders = [folder];
  return commands.flatMap(({ words, assignments, inputs }) => {
    if (/^(cd|pushd)$/.test(words[0] ?? '')) {
      const moved = folders.map((one) => posix.join(one, words.at(-1) as string));
      folders = [...new Set([folder, ...[...folders, ...moved].slice(-MOST_FOLDERS)])];
    }
    const { leads, taskFiles } = runnerLeads(words, folders, tasks);
    const [program, ...operands] = unwrapped(words.map((text) => ({ text }))).words.map(
      ({ text }) => text,
    );
    const named = [...assignments, ...inputs, ...words].filter(
      (word) => !taskFiles.some((file) => word === file || word.endsWith(`=${file}`)),
    );
    return folders
      .filter((one) => !one.includes(UNKNOWN))
      .flatMap((here): Lead[] => {
        const fileLeads = (path: string, isProgram: boolean): Lead[] =>
          namesFor(path, here, files, isProgram).map((name) => ({
            kind: 'file',
            name,
            folder: here,
            // A guess at which file is meant is no ground for an error.
            isProgram: isProgram && !path.includes(UNKNOWN),
            isScript: typeof code !== 'string' && (isProgram || SCRIPT_NAME.test(name)),
          }));
        return [
          ...named.flatMap((word) =>
            [...new Set([word, ...word.split(/[=,:@]/)])].flatMap((path) =>
              word === program && path === word && !word.includes('/')
                ? searched.flatMap((one) => fileLeads(`${one}/${word}`, false))
                : fileLeads(path, path === program),
            ),
          ),
          ...modulesOf(program, operands, projectFile(files.commit.projectRoot, here)).flatMap(
            (path) => fileLeads(path, false),
          ),
          // A word with spaces may be a command of its own, as after `sh -c`.
          ...named
            .filter((word) => /\s/.test(word) && word !== code)
            .map(
              (word): Lead => ({ kind: 'shell', code: word.replace(/^\w+=/, ': '), folder: here }),
            ),
        ];
      })
      .concat(leads);
  });
}

/** The commands of a text, without the messages that they only print: one may name a file without using it. */
function commandsIn(code: string): Command[] {
  const { commands } = scriptIn(code);
  const piped = new Set(commands.map(({ pipedFrom }) => pipedFrom));
  const mayBeRead = commands.some(({ readsAnyOutput }) => readsAnyOutput);
  return commands.map((command) =>
    /^(echo|printf)$/.test(`${command.words[0]}`) &&
    !mayBeRead &&
    !piped.has(command) &&
    command.outputs.every((one) => one === '2')
      ? { ...command, words: command.words.filter((word) => !/\s/.test(word)) }
      : command,
  );
}

/** As it reads when each variable has its default, or the plain word that the text gives it. */
function withKnownValues(code: string): string {
  const text = code.replace(/\$\{\w+:?[-=]([^{}]*)\}/g, '$1');
  const assignments = text.matchAll(/\b(\w+)=(["']?)([\w./-]{1,200})\2(?![^\s;])/g);
  const values = new Map(Array.from(assignments, ([, name, , value]) => [name, value]));
  return text.replace(
    /\$(\w+)|\$\{(\w+)\}/g,
    (written, plain, braced) => values.get(plain ?? braced) ?? written,
  );
}

function namesFor(path: string, folder: string, files: FileChanges, isProgram: boolean): string[] {
  if (
    path.length > 1000 ||
    /^[~-]|^$|[\0\n]/.test(path) ||
    win32.isAbsolute(path) ||
    win32.isAbsolute(folder)
  )
    return [];
  if (!path.includes(UNKNOWN)) return [posix.join(folder, path)];
  const pieces = path.replace(/^(\.{1,2}\/)+/, '/').split(UNKNOWN);
  if (
    posix.basename(path).includes(UNKNOWN) &&
    (SCRIPT_NAME.test(path) || (isProgram && /\w\//.test(path)))
  )
    return files.namesWith(pieces);
  const end = path.slice(path.lastIndexOf(UNKNOWN) + 1).replace(/^(\.{0,2}\/)+/, '');
  return end === '' ? [] : files.namesEndingIn(end);
}

/** Node and Python find a script without its extension, or by its package. */
function modulesOf(program = '', operands: string[], folder: string): string[] {
  if (/^(node|tsx|ts-node|bun)$/.test(programName(program)))
    return operands
      .flatMap((word) => {
        const main = /"main"\s*:\s*"([^"]+)"/.exec(
          readText(join(folder, word, 'package.json')) ?? '',
        )?.[1];
        return main ? [word, posix.join(word, main)] : word;
      })
      .flatMap((word) => ['', '.js', '.ts', '/index.js', '/index.ts'].map((end) => word + end));
  const words = [program, ...operands];
  const modules = words.flatMap((word, index) => {
    if (words[index - 1] === '-c') return pythonImports(word);
    // A server is given its application as `module:name`.
    return (
      (words[index - 1] === '-m' ? /^([\w.]+)$/ : /^([\w.]+):\w+(\(\))?$/).exec(word)?.[1] ?? []
    );
  });
  return modules.flatMap((module) => pythonFiles('.', module));
}
