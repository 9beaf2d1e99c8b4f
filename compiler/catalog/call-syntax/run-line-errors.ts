// The wording of mistakes on an `axf run` line.
import type { JsonObject } from '../../../runtime/base/api';
import { CapabilityError } from '../../../runtime/base/errors';
import { shellLine } from '../../../runtime/base/shell-line';
import { kebabCase, quoted } from '../../../runtime/base/text';
import { secretsIn } from '../../../runtime/call/find-secrets';
import { Mask } from '../../../runtime/call/mask';
import { unknownArgument } from '../../../runtime/call/refuse-args';
import { type Capability, commandPath, restArgument } from '../../../runtime/catalog/capability';
import { optionNamed, splitOption } from './options';
import { openToCaller } from './parameter-names';
import { RUN_OPTIONS } from './run-options';

export function unknownFlag(capability: Capability, flag: string): CapabilityError {
  const open = openToCaller(capability.parameters);
  const sentAs = open.find(({ delivery }) => delivery.as === 'flag' && delivery.flag === flag);
  const shown = capability.secrets && !flag.startsWith('--') ? flag.slice(0, 2) : flag;
  const spell = (name: string): string => (name === shown ? name : `--${kebabCase(name)}`);
  const error = unknownArgument(capability, shown, spell, Object.keys(RUN_OPTIONS).map(spell));
  if (sentAs)
    return new CapabilityError(
      error.code,
      error.message,
      `did you mean ${quoted(spell(sentAs.name))}?`,
    );
  const isSlip = error.reason?.kind === 'unknown-argument' && error.reason.intended !== undefined;
  return restArgument(capability) !== undefined && !isSlip
    ? new CapabilityError(error.code, error.message, restHint(capability))
    : error;
}

export function unexpectedWord(capability: Capability, word: string): CapabilityError {
  // It may be a secret whose flag was forgotten.
  const shown = capability.secrets ? 'one of these words' : `the word ${quoted(word)}`;
  const switchHint = /^(true|false)$/.test(word)
    ? 'a switch takes no value: write --name or --no-name'
    : undefined;
  const hint =
    restArgument(capability) !== undefined
      ? restHint(capability)
      : `see \`axf run ${commandPath(capability)} --help\``;
  return new CapabilityError(
    'invalid_args',
    `\`${capability.id}\` has no place for ${shown}`,
    switchHint ?? hint,
  );
}

/** `corrected` starts with the options that were misplaced. */
export function misplacedGrant(
  capability: Capability,
  args: JsonObject,
  corrected: string[],
): CapabilityError {
  const mask = new Mask().add(secretsIn(capability.secrets, args));
  const words = corrected.map((word) => mask.text(word));
  const { flag } = splitOption(words[0] as string);
  const why = RUN_OPTIONS[optionNamed(flag, RUN_OPTIONS) ?? '']?.grants
    ? 'grants something, so it'
    : "is axf's own option, and";
  return new CapabilityError(
    'invalid_args',
    `\`${flag}\` ${why} counts only before the path`,
    `axf run ${shellLine(words)}`,
  );
}

function restHint(capability: Capability): string {
  return `words for the command itself go after \`--\`: axf run ${commandPath(capability)} -- …`;
}
