// The files and commands that a script goes on to.
import { posix } from 'node:path';
import { MAX_SOURCE_BYTES } from '../../../runtime/catalog/sources/file-tree';
import { POSIX_SHELL } from '../../runners/shell/uses';
import type { FileLead, Lead } from './lead';
import { pythonFiles, pythonImports } from './python-imports';
import type { ScriptImports } from './script-imports';

const OWN_FOLDER =
  /\$\(dirname (?:-- )?"?\$(?:0|\{0\}|\{?BASH_SOURCE(?:\[0\])?\}?)"?\)|\$\{0%\/\*\}/g;
/** The start of a call that runs a command, in JavaScript or Python. */
const STARTS_COMMAND =
  /(?:\b(?:exec(?:a|File)?(?:Sync)?|spawn(?:Sync)?|fork|os\.system|subprocess\.\w+)\(|(?:\$|execa)(?=`))([^)]{0,1000})/g;
const JOINS_PATH = /\b(?:join|resolve)\(([^()]{0,1000})\)/g;

export function scriptLeads(
  { name, folder }: FileLead,
  content: Buffer,
  imports: ScriptImports,
): Lead[] {
  const text = content.length > MAX_SOURCE_BYTES ? '' : content.toString();
  const shebang = /^#!.*/.exec(text)?.[0] ?? '';
  const beside = (path: string): string => posix.join(posix.dirname(name), path);
  if (/\.(ba|z)?sh$/.test(name) || POSIX_SHELL.test(shebang))
    // Many a script first goes to its own folder, or to the root.
    return [...new Set([folder, beside('.'), '.'])].map((one) => ({
      kind: 'shell',
      code: text.replace(OWN_FOLDER, () => `./${posix.relative(`/${one}`, `/${beside('.')}`)}`),
      folder: one,
    }));
  const literalsIn = (calls: RegExp): string[][] =>
    Array.from(text.matchAll(calls), ([, words = '']) =>
      Array.from(words.matchAll(/(['"`])(.*?)\1/g), ([, , word = '']) => word),
    );
  const leadsWith = (names: string[]): Lead[] => [
    ...[
      ...names,
      ...literalsIn(JOINS_PATH).flatMap((parts) => [
        beside(parts.join('/')),
        posix.join(folder, ...parts),
      ]),
    ].map((one): Lead => ({ kind: 'file', name: one, folder })),
    ...literalsIn(STARTS_COMMAND).map(
      (words): Lead => ({ kind: 'shell', code: words.join(' '), folder }),
    ),
  ];
  if (/\.[cm]?[jt]sx?$/.test(name) || /\b(node|tsx|bun|deno)\b/.test(shebang)) {
    const paths = Array.from(text.matchAll(/(['"`])(\.\.?\/[^'"`\n]+)\1/g), ([, , path = '']) =>
      beside(path),
    );
    return leadsWith([...paths, ...imports.of(name, text)]);
  }
  if (!name.endsWith('.py') && !shebang.includes('python')) return [];
  return leadsWith(
    pythonImports(text).flatMap((one) =>
      [folder, beside('.'), beside('..')].flatMap((root) => pythonFiles(root, one)),
    ),
  );
}
