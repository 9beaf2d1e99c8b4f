import type { Hints } from '../../../runtime/base/errors';
import { CEILING_VARIABLE } from '../../../runtime/base/own-variables';
import { offerArguments } from '../../../runtime/call/refuse-args';

export const COMMAND_LINE_HINTS: Hints = {
  unreleased: ({ path }) => `try it with \`axf run --any-lifecycle ${path}\`, or promote it`,
  'above-ceiling': () => `the ceiling comes from --max-side-effects or ${CEILING_VARIABLE}`,
  unbound: () => 'add axf.workspace.json to the project root, or pass --execution-root',
  unconfirmed: ({ path }) => `a person can approve it with \`axf run --yes ${path}\``,
  misfit: ({ path }) => `see \`axf run ${path} --help\``,
  'unknown-argument': offerArguments,
  'output-too-large': () =>
    'raise --max-output-bytes, or run without --json, which captures nothing',
  unsendable: ({ remedy }) => remedy,
  stale: () => 'run `axf build`',
};
