// Keeps formatters away from the generated files, which `axf build --check` compares byte for
// byte, and has code review fold them.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '../../../runtime/base/disk';
import { systemCauseOf } from '../../../runtime/base/errors';
import { plainText } from '../../../runtime/base/fingerprint';
import { lineEndOf } from '../edit/line-end';
import { type EditedFile, readExactly, writablePath } from '../edit/save-files';
import { biomeConfigName, withBiomeIgnores } from './biome-config';
import { escapeGlob, isNamedBy, type OutputPath, outputPaths } from './output-paths';

export interface ToolSettings {
  files: EditedFile[];
  /** One for each file that needs an edit by hand. */
  warnings: string[];
}

export function planToolSettings(projectRoot: string, outDir: string): ToolSettings {
  const paths = outputPaths(projectRoot, outDir);
  const settings: ToolSettings = { files: [], warnings: [] };
  const plan = (name: string, purpose: string, edit: (text?: string) => string): void => {
    try {
      const before = readExactly(projectRoot, name);
      const after = edit(before);
      if (after === before) return;
      writablePath(join(projectRoot, name));
      settings.files.push({ name, before, after });
    } catch (error) {
      const reason = systemCauseOf(error).replace(`${name} was left as it is: `, '');
      settings.warnings.push(`${name} was left as it is: ${reason}; ${purpose} yourself`);
    }
  };
  plan('.gitattributes', `mark ${outDir}/ as linguist-generated`, (text) =>
    withGeneratedMarks(paths, text),
  );
  if (usesPrettier(projectRoot))
    plan('.prettierignore', `have Prettier ignore ${outDir}/`, (text) => withIgnores(paths, text));
  const biome = biomeConfigName(projectRoot);
  if (biome !== undefined)
    plan(biome, `have Biome ignore ${outDir}/`, (text) =>
      withBiomeIgnores(projectRoot, paths, text),
    );
  return settings;
}

function usesPrettier(projectRoot: string): boolean {
  return (
    readdirSync(projectRoot).some((name) =>
      /^(\.prettier(rc|ignore)|prettier\.config)(\.|$)/.test(name),
    ) ||
    // Its settings, a dependency, or a command in a script.
    /"prettier"\s*:|["\s]prettier(@\S+)? +[-.\\]/.test(
      readText(join(projectRoot, 'package.json')) ?? '',
    )
  );
}

function withIgnores(paths: OutputPath[], text = ''): string {
  // Unlike Biome, Prettier matches nothing with a pattern that starts with `./`.
  const lines = plainText(text)
    .split('\n')
    .filter((line) => !line.startsWith('./'));
  return withLines(
    text,
    paths
      .filter(({ path }) => !lines.some((line) => isNamedBy(line, escapeGlob(path))))
      .map(({ path, isFolder }) => `/${escapeGlob(path)}${isFolder ? '/' : ''}`),
  );
}

/** A line that already sets or unsets the attribute is the user's decision, and stands. */
function withGeneratedMarks(paths: OutputPath[], text = ''): string {
  const decided = Array.from(
    plainText(text).matchAll(/^[ \t]*(".*"|\S+)[ \t].*\blinguist-generated\b/gm),
    ([, pattern = '']) => pattern.replace(/^(\*\*)?\/|\/\*$(?<=\*\*\/\*)/g, ''),
  );
  const patterns = paths.map(({ path, isFolder }) => {
    const glob = `/${escapeGlob(path)}${isFolder ? '/**' : ''}`;
    return /\s/.test(glob) ? JSON.stringify(glob) : glob;
  });
  return withLines(
    text,
    patterns
      .filter((pattern) => !decided.includes(pattern.replace(/^\//, '')))
      .map((pattern) => `${pattern} linguist-generated`),
  );
}

function withLines(text: string, lines: string[]): string {
  if (lines.length === 0) return text;
  const lineEnd = lineEndOf(text);
  const gap = /(^|\n)$/.test(plainText(text)) ? '' : lineEnd;
  return text + gap + lines.join(lineEnd) + lineEnd;
}
