import { usageError } from '../../runtime/base/errors';
import { lastValue, type OptionSpecs, type Options } from '../catalog/call-syntax/options';
import { findProject, type Project } from '../catalog/find-project';

export interface Invocation {
  options: Options;
  operands: string[];
  /** The words after the command's name, as they were typed. */
  words: string[];
  commands: CommandTable;
}

export type CommandTable = Record<string, { summary: string; load(): Command }>;

export interface Command {
  /** One line for each form, without the leading `axf`. */
  usage: string[];
  /** Shown under the summary in --help. */
  details?: string;
  options: OptionSpecs;
  /** What shell completion offers for the first operand: capability paths, or these words. */
  operands?: 'path' | readonly string[];
  /** Resolves to the exit code. A thrown CapabilityError is reported by `main`. */
  run(invocation: Invocation): number | Promise<number>;
}

export function projectOf(options: Options): Project {
  return findProject({
    projectRoot: lastValue(options, 'project-root'),
    executionRoot: lastValue(options, 'execution-root'),
  });
}

export function refuseOperands(command: string, extra: readonly string[]): void {
  if (extra.length > 0)
    throw usageError(
      `\`axf ${command}\` has no place for \`${extra[0]}\``,
      `see \`axf ${command} --help\``,
    );
}

/** Only a person at a terminal is asked anything, and never when a program reads the result. */
export function canPrompt(options: Options): boolean {
  const { isatty } = process.getBuiltinModule('node:tty');
  return !options.has('json') && isatty(0) && isatty(2) && process.env.TERM !== 'dumb';
}

export function prompts(): typeof import('./prompts/prompts') {
  return require('./prompts/prompts');
}
