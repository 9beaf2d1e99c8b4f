// An agent has no flags and no options, so it is told what it can do, or what a person can.

import type { ErrorCode, Outcome, Problem } from '../../runtime/base/api';
import type { Hints } from '../../runtime/base/errors';
import { shellLine } from '../../runtime/base/shell-line';
import { askIfMeant } from '../../runtime/base/suggest';
import type { Mask } from '../../runtime/call/mask';
import type { Capability } from '../../runtime/catalog/capability';
import { argumentList } from './signature';

export const AGENT_HINTS: Hints = {
  unreleased: () => undefined,
  'above-ceiling': () => 'this server was started with that ceiling',
  unbound: () => 'a person can add axf.workspace.json to the project root',
  unconfirmed: () => undefined,
  misfit: () => undefined,
  'unknown-argument': ({ intended }) => askIfMeant(intended),
  'output-too-large': () => 'ask for less',
  unsendable: ({ remedy }) => remedy,
  stale: () => 'run `axf build`',
};

/** The hints for one call, which can show how a person would make the same call. */
export function hintsForCall(given: unknown, mask: Mask): Hints {
  return {
    ...AGENT_HINTS,
    unconfirmed({ path }) {
      const args = JSON.stringify(mask.value(given));
      const line = `${shellLine(['axf', 'run', ...(args === '{}' ? [] : ['--args', args])])} ${path}`;
      const secrets = args === JSON.stringify(given) ? '' : ', with each secret in place of ***';
      return `this client cannot ask for it; a person can run and approve it in a terminal${secrets}: ${line}`;
    },
  };
}

/** An agent has no --help, so every refusal of its arguments lists them. */
export function withArgumentList(outcome: Outcome, capability: Capability): Outcome {
  if (outcome.ok || outcome.error.code !== 'invalid_args') return outcome;
  const hint = [outcome.error.hint, argumentList(capability)].filter(Boolean).join(' ');
  return { ...outcome, error: { ...outcome.error, hint } };
}

/** The remedy for each of these is a shell command, or an edit to the project or the machine. */
const NEEDS_A_PERSON: ErrorCode[] = [
  'missing_catalog',
  'stale_catalog',
  'invalid_env_file',
  'command_not_found',
  'target_not_found',
  'cwd_not_found',
  'launch_failed',
  'invalid_output',
];

/** An agent may have no tool but this server, so it is not told to do those itself. */
export function forPerson(problem: Problem): Problem {
  const { code, hint } = problem;
  return hint === undefined || !NEEDS_A_PERSON.includes(code) || hint.startsWith('an author')
    ? problem
    : { ...problem, hint: `for a person to do: ${hint}` };
}
