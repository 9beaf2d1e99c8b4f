import { join } from 'node:path';
import type { Capability, Shape } from '../../../runtime/catalog/capability';
import { capabilityOn, platformOf } from '../../../runtime/catalog/platforms';
import { bareWordParameters } from '../../../runtime/plan/argv';
import { findByPath } from '../../catalog/call-syntax/find-by-path';
import {
  isOptionWord,
  lastValue,
  type OptionSpecs,
  type Options,
  optionNamed,
  splitOption,
} from '../../catalog/call-syntax/options';
import {
  flagOf,
  isSwitch,
  openToCaller,
  parameterNamed,
} from '../../catalog/call-syntax/parameter-names';
import { findProject } from '../../catalog/find-project';
import { completePath } from './paths';

/** What completion needs to know about a command. */
export interface Grammar {
  options: OptionSpecs;
  operands?: 'path' | readonly string[];
  /** A capability's arguments follow its path. */
  takesArguments: boolean;
}

/** The flags of a line, and for each the values to offer, or undefined when it takes none. */
interface Flags {
  names: string[];
  valuesOf(flag: string): readonly string[] | undefined;
}

/** Candidates for `typed`, the word after `before`. The caller keeps those that start with it. */
export function candidatesFor(
  grammar: Grammar,
  before: string[],
  typed: string,
): readonly string[] {
  const flags = optionFlags(grammar.options);
  const line = scan(before, flags, grammar.takesArguments);
  const hasPath = grammar.takesArguments && line.operands.length > 0;
  const ofFlag = hasPath ? undefined : flagCandidates(flags, line.pending, typed);
  if (ofFlag) return ofFlag;
  if (grammar.operands !== 'path')
    return line.operands.length === 0 ? (grammar.operands ?? []) : [];

  const { projectRoot, built } = findProject({
    projectRoot: lastValue(line.values, '--project-root'),
  });
  const found = findByPath(line.operands, (id) => built.entryAsBuilt(id));
  if (found)
    return grammar.takesArguments
      ? argumentCandidates(
          capabilityOn(found.entry.capability, platformOf(process.platform)) ??
            found.entry.capability,
          found.rest,
          typed,
          grammar,
        )
      : [];
  const withDrafts = !grammar.takesArguments || before.includes('--any-lifecycle');
  return completePath(join(projectRoot, built.outDir), line.operands, typed, withDrafts);
}

function argumentCandidates(
  capability: Capability,
  before: string[],
  typed: string,
  { options }: Grammar,
): readonly string[] {
  if (before.includes('--')) return [];
  const open = capability.parameters.filter(
    ({ access, delivery }) => access === 'caller' && delivery.as !== 'rest',
  );
  const own = optionFlags(
    Object.fromEntries(
      Object.entries(options).filter(([, { grants, beforePath }]) => !grants && !beforePath),
    ),
  );
  const flags: Flags = {
    names: [
      ...open.map((parameter) => flagOf(parameter, open)),
      ...open
        .filter(({ name }) => capability.defaults[name] === true)
        .map((parameter) => `--no-${flagOf(parameter, open).slice(2)}`),
      ...own.names,
    ],
    valuesOf(flag) {
      const parameter = parameterNamed(flag.slice(2), open);
      if (!parameter) return own.valuesOf(flag);
      return isSwitch(parameter.shape) ? undefined : choicesOf(parameter.shape);
    },
  };
  const line = scan(before, flags, false);
  const bare = openToCaller(bareWordParameters(capability));
  const next =
    bare[line.operands.length] ?? bare.findLast(({ shape }) => shape.types.includes('array'));
  return flagCandidates(flags, line.pending, typed) ?? (next ? choicesOf(next.shape) : flags.names);
}

function choicesOf({ choices = [], items }: Shape): string[] {
  return [...choices, ...(items?.choices ?? [])].map((choice) =>
    typeof choice === 'string' ? choice : JSON.stringify(choice),
  );
}

function optionFlags(options: OptionSpecs): Flags {
  return {
    names: Object.keys(options).map((name) => `--${name}`),
    valuesOf(flag) {
      const spec = options[optionNamed(flag, options) ?? ''];
      return spec?.value === undefined ? undefined : (spec.choices ?? []);
    },
  };
}

/** Undefined when the word is neither a flag nor a flag's value. */
function flagCandidates(
  flags: Flags,
  pending: string | undefined,
  typed: string,
): readonly string[] | undefined {
  if (pending !== undefined) return flags.valuesOf(pending);
  if (!typed.startsWith('-')) return undefined;
  const { flag, inline } = splitOption(typed);
  return inline === undefined
    ? flags.names
    : (flags.valuesOf(flag) ?? []).map((value) => `${flag}=${value}`);
}

/** Unlike `readOptions` it forgives anything, since the line is not finished. */
function scan(
  words: string[],
  flags: Flags,
  stopAtOperand: boolean,
): { operands: string[]; values: Options; pending?: string } {
  const operands: string[] = [];
  const values: Options = new Map();
  let pending: string | undefined;
  for (const word of words) {
    if (pending !== undefined) {
      values.set(pending, [word]);
      pending = undefined;
    } else if (!isOptionWord(word) || (stopAtOperand && operands.length > 0)) {
      operands.push(word);
    } else {
      const { flag, inline } = splitOption(word);
      if (inline !== undefined) values.set(flag, [inline]);
      else if (flags.valuesOf(flag)) pending = flag;
    }
  }
  return { operands, values, pending };
}
