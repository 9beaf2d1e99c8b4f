import { usageError } from '../../../runtime/base/errors';
import { LIFECYCLE_STATES } from '../../../runtime/catalog/capability';
import type { Move, MoveRequest } from '../../authoring/edit/plan-moves';
import { COMMON_OPTIONS, lastValue, type Options } from '../../catalog/call-syntax/options';
import { counted, inline } from '../../diagnostics/text';
import { type Command, canPrompt, projectOf, prompts } from '../command';
import { print, printError, printJson } from '../terminal';
import { printBuildResult, printFindings } from './build';

export const promoteCommand = moveCommand(
  'promote',
  'One step along draft, reviewed, active; with --reason, on to deprecated. Quote a glob.',
);

export const demoteCommand = moveCommand(
  'demote',
  'One step back along deprecated, active, reviewed, draft. Quote a glob.',
);

/** `promote` and `demote` differ only in their direction. */
function moveCommand(direction: MoveRequest['direction'], details: string): Command {
  return {
    usage: [`${direction} <path or glob> [options]`],
    details,
    operands: 'path',
    options: {
      to: {
        value: 'STATE',
        choices: LIFECYCLE_STATES,
        help: 'The state to reach, if not the next one',
      },
      'side-effects': {
        value: 'LEVEL',
        choices: ['none', 'read', 'write', 'destructive'],
        help: 'The side effects of those that say unknown',
      },
      reason: { value: 'TEXT', help: 'Deprecate, for this reason' },
      'replaced-by': { value: 'PATH', help: 'Deprecate, in favour of this capability' },
      'dry-run': { help: 'Show what would move, and change nothing' },
      ...COMMON_OPTIONS,
    },
    async run({ options, operands }) {
      if (operands.length === 0)
        throw usageError(`\`axf ${direction}\` needs a path or a glob`, 'see `axf list --all`');
      const request = requestOf(direction, options);
      const { moveLifecycle } =
        require('../../authoring/edit/move-lifecycle') as typeof import('../../authoring/edit/move-lifecycle');
      const outcome = await moveLifecycle(
        projectOf(options).projectRoot,
        operands,
        request,
        options.has('dry-run'),
        canPrompt(options) ? (capability) => prompts().askForLevel(capability) : undefined,
      );

      if ('refused' in outcome) {
        if (options.has('json')) {
          printJson({ ok: false, moved: [], skipped: [], diagnostics: outcome.refused });
        } else {
          printFindings(outcome.refused);
          printError(
            `The result would not build (${counted(outcome.refused.length, 'error')}); no file was changed\n`,
          );
        }
        return 1;
      }
      const { moves, skipped, build } = outcome;
      const ok = build?.ok ?? true;
      if (options.has('json')) {
        printJson({ ok, moved: moves, skipped, diagnostics: build?.diagnostics ?? [] });
      } else {
        print(
          moves.map(moveLine).join('') +
            skipped.map(({ id, reason }) => `${id} ${inline(reason)}\n`).join(''),
        );
        if (build) printBuildResult(build);
        else print('A dry run: no file was changed\n');
      }
      return ok ? 0 : 1;
    },
  };
}

function requestOf(direction: MoveRequest['direction'], options: Options): MoveRequest {
  const to = lastValue(options, 'to') as MoveRequest['to'];
  for (const name of ['reason', 'replaced-by']) {
    if (lastValue(options, name)?.trim() === '') throw usageError(`--${name} is empty`);
    if (options.has(name) && to !== undefined && to !== 'deprecated')
      throw usageError(`--${name} is for deprecating, not for --to ${to}`);
  }
  return {
    direction,
    to,
    sideEffects: lastValue(options, 'side-effects') as MoveRequest['sideEffects'],
    reason: lastValue(options, 'reason'),
    replacedBy: lastValue(options, 'replaced-by'),
  };
}

function moveLine({ id, file, from, to, sideEffects }: Move): string {
  const level = sideEffects ? `, side effects ${sideEffects}` : '';
  return `${id}: ${from === to ? `still ${to}` : `${from} -> ${to}`}${level} (${inline(file)})\n`;
}
