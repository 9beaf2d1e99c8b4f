import type { LaunchPlan, Problem } from '../base/api';
import { CapabilityError } from '../base/errors';
import type { Host } from '../base/host';
import { variable } from './environment';
import { SHIM_SWITCHES, systemProgram } from './windows-paths';
import { unsafeArgument, type Word } from './words';

/** cmd.exe takes 8,191 characters, and a shim adds its own paths when it passes the words on. */
const MAX_BATCH_LINE = 7600;
// biome-ignore lint/suspicious/noControlCharactersInRegex: cmd.exe reads Ctrl-Z as the end of a line
const LINE_ENDS = /[\r\n\x1a]/;
const SYNTAX = /["%!^&|<>]/;
const NAMES: Record<string, string> = {
  '\r': 'a line break (CR)',
  '\n': 'a line break (LF)',
  '\x1a': 'Ctrl-Z',
};
const WAY_OUT =
  'an author can run the program through a `launcher`, or send the value through `stdin` or `env`';

/** Routes a batch file through cmd.exe, and lists what cmd.exe would get wrong. */
export function planShim(plan: LaunchPlan, host: Host): Problem[] {
  const script = plan.resolvedCommand;
  if (script === null || !/\.(bat|cmd)$/i.test(script)) return [];
  plan.launchStrategy = 'cmd-shim';
  plan.command = variable(host, host.env, 'ComSpec') || systemProgram('cmd.exe', host.env);
  plan.argsPrefix.unshift(...SHIM_SWITCHES, script);

  const problems: Problem[] = [];
  const character = /["%^&]/.exec(script)?.[0];
  if (character) {
    problems.push({
      code: 'launch_failed',
      message: `the path of the batch file ${script} holds \`${character}\`, which cmd.exe would interpret`,
      hint: 'move it to a plainer path, or run the program through a `launcher`',
    });
  }
  if (/^[\\/]{2}/.test(plan.cwd)) {
    problems.push({
      code: 'launch_failed',
      message: `cmd.exe cannot start in the UNC directory ${plan.cwd}`,
      hint: 'map the share to a drive letter, or run the program through a `launcher`',
    });
  }
  return problems;
}

/** Refuses each word that would not reach the program behind a batch file as it is. */
export function checkBatchWords(script: string, words: Word[], host: Host): void {
  const isShim = isPackageShim(host.readText(script) ?? '');
  let length = script.length;
  for (const { text, argument } of words) {
    const mayBeParsedAgain = !isShim && argument !== undefined;
    const character = (LINE_ENDS.exec(text) ?? (mayBeParsedAgain ? SYNTAX.exec(text) : null))?.[0];
    if (character) {
      const shown = NAMES[character] ?? `\`${character}\``;
      const reason = `holds ${shown}, which the batch file ${script} would not pass on unchanged`;
      throw unsafeArgument(argument ?? 'args', reason, WAY_OUT);
    }
    length += escapedLength(text);
  }
  if (length > MAX_BATCH_LINE) {
    const longest = words.reduce((a, b) => (b.text.length > a.text.length ? b : a));
    throw new CapabilityError(
      'unsafe_argument',
      `\`${longest.argument ?? 'args'}\` makes the command line about ${length} characters, too near cmd.exe's limit of 8,191`,
      WAY_OUT,
    );
  }
}

/** The shims of npm, pnpm, yarn and corepack hand `%*` to Node once, and read no argument. */
function isPackageShim(text: string): boolean {
  const forwards = text.split(/\r?\n/).filter((line) => line.includes('%*'));
  const startsNode = /^(?!.*\bcall\b).*("%_prog%"|"%NODE_EXE%"|\bnode(\.exe)?"?)\s+.*"\s+%\*\s*$/i;
  return (
    forwards.length > 0 &&
    forwards.every((line) => startsNode.test(line)) &&
    // npm also makes shims for sh and PowerShell scripts, which split a line by other rules.
    (!text.includes('%_prog%') || /"_prog=node(\.exe)?"/i.test(text)) &&
    !/%~?[a-z]*[1-9]|delayedexpansion/i.test(text)
  );
}

/** An upper bound on what cross-spawn's quoting makes of a word. */
function escapedLength(text: string): number {
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  return text.length + 3 + count(/["\\]/g) + 7 * count(/%/g);
}
