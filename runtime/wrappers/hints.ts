import type { Hints } from '../base/errors';
import { CEILING_VARIABLE } from '../base/own-variables';
import { offerArguments } from '../call/refuse-args';
import { isCallOption } from './check-options';

export const WRAPPER_HINTS: Hints = {
  unreleased: () => 'promote it, and build again',
  'above-ceiling': () => `the ceiling comes from \`maxSideEffects\` or ${CEILING_VARIABLE}`,
  unbound: () =>
    'add axf.workspace.json to the project root, or pass `executionRoot` to createCapabilities',
  unconfirmed: () => 'approve it with the option `confirm: true`',
  misfit: ({ path }) => `see \`axf inspect ${path}\``,
  'unknown-argument': (reason) =>
    isCallOption(reason.name)
      ? `that is an option, and options come second, as in ({}, { ${reason.name} })`
      : offerArguments(reason),
  'output-too-large': () => 'raise the option `maxOutputBytes`',
  unsendable: ({ remedy }) => remedy,
  stale: () => 'run `axf build`',
};
