// The files and the tasks that shell text names. Any word may, so this errs towards too many.
import { posix, win32 } from 'node:path';
import { programName, unwrapped } from '../../build/resolve/short/code-guards';
import { type Command, scriptIn } from '../../runners/shell/commands';
import { UNKNOWN } from '../../runners/shell/marks';
import type { FileChanges } from './file-changes';
import type { Lead, ShellLead } from './lead';
import { runnerLeads } from './runner-leads';
import { pythonFiles } from './script-leads';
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
      ? scriptIn(code).commands
      : [{ words: code, assignments: [], inputs: [] }];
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
          namesFor(path, here, files).map((name) => ({
            kind: 'file',
            name,
            folder: here,
            isProgram,
            isScript: typeof code !== 'string' && (isProgram || SCRIPT_NAME.test(name)),
          }));
        return [
          ...named.flatMap((word) =>
            [...new Set([word, ...word.split(/[=,:@]/)])].flatMap((path) =>
              word === program && path === word && !word.includes('/')
                ? []
                : fileLeads(path, path === program),
            ),
          ),
          ...modulesOf(program, operands).flatMap((path) => fileLeads(path, false)),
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

function namesFor(path: string, folder: string, files: FileChanges): string[] {
  if (
    path.length > 1000 ||
    /^[~-]|^$|[\0\n]/.test(path) ||
    win32.isAbsolute(path) ||
    win32.isAbsolute(folder)
  )
    return [];
  if (!path.includes(UNKNOWN)) return [posix.join(folder, path)];
  const end = path.slice(path.lastIndexOf(UNKNOWN) + 1).replace(/^(\.{0,2}\/)+/, '');
  return end === '' ? [] : files.namesEndingIn(end);
}

/** Node and Python find a script without its extension. */
function modulesOf(program = '', operands: string[]): string[] {
  const name = programName(program);
  if (/^(node|tsx|ts-node|bun)$/.test(name))
    return operands.flatMap((word) =>
      ['.js', '.ts', '/index.js', '/index.ts'].map((end) => word + end),
    );
  const words = [program, ...operands];
  return words.flatMap((word, index) =>
    words[index - 1] === '-m' && /^[\w.]+$/.test(word) ? pythonFiles('.', word) : [],
  );
}
