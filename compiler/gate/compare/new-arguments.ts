// A new argument is harmless only while the calls that do not give it stay as they were.
import type { Json, JsonObject } from '../../../runtime/base/api';
import { CapabilityError } from '../../../runtime/base/errors';
import { type Capability, isRequired, PLATFORMS } from '../../../runtime/catalog/capability';
import { capabilityOn } from '../../../runtime/catalog/platforms';
import { mapArgs } from '../../../runtime/plan/argv';
import { openToCaller, parameterNamed } from '../../catalog/call-syntax/parameter-names';
import { RUN_OPTIONS } from '../../catalog/call-syntax/run-options';
import { shown } from '../../diagnostics/values';
import { omit } from '../../json-schema/walk';
import type { Pair } from './pair';

export function compareNewArguments({ before, after, note }: Pair): void {
  const isNew = (name: string): boolean => !before.parameters.some((one) => one.name === name);

  // The other options count only before the path, where no argument can take them.
  for (const [option, { grants, beforePath }] of Object.entries(RUN_OPTIONS)) {
    const taker = parameterNamed(option, openToCaller(after.parameters));
    if (
      taker &&
      !(grants ?? beforePath) &&
      !parameterNamed(option, openToCaller(before.parameters))
    )
      note(
        'option-shadowed',
        ['argsSchema', 'properties', taker.name],
        `after the path, \`--${option}\` was axf's own, and now sets \`${taker.name}\``,
      );
  }
  for (const [name, value] of Object.entries({ ...after.defaults, ...after.fixed })) {
    const changesCalls = [undefined, ...PLATFORMS].some((platform) => {
      const [from, to] = [capabilityOn(before, platform), capabilityOn(after, platform)];
      return from && to && isSent(from, to, name, value);
    });
    if (isNew(name) && changesCalls)
      note(
        'default-sent',
        ['argsSchema', 'properties', name],
        `the new \`${name}\` is sent as ${shown(value)} by every call that does not give it`,
      );
  }
}

function isSent(before: Capability, after: Capability, name: string, value: Json): boolean {
  if (after.adapterType !== 'cli' || after.flow) {
    if (!/^(false|null|\[\]|\{\})$/.test(JSON.stringify(value))) return true;
    if (after.adapterType !== 'cli') return false;
  }
  const now = launchOf(after, []);
  // A default may also stand for a word that the command had anyway.
  return now === undefined || (now !== launchOf(after, [name]) && now !== launchOf(before, []));
}

/** All that a call which gives only the required arguments sends; undefined when it is refused. */
function launchOf(capability: Capability, without: string[]): string | undefined {
  const {
    parameters,
    defaults,
    fixed,
    executionTarget: { args = [], env },
  } = capability;
  const required = parameters
    .filter(({ name }) => isRequired(capability, name))
    .map(({ name }) => [name, name]);
  const values: JsonObject = { ...Object.fromEntries(required), ...defaults, ...fixed };
  try {
    const mapped = mapArgs(capability, omit(values, without));
    const firstValue = args.findIndex((word) => typeof word !== 'string');
    const words = [
      ...args.slice(0, firstValue === -1 ? undefined : firstValue),
      ...mapped.words.map(({ text }) => text),
    ];
    return JSON.stringify([
      words,
      Object.entries({ ...env, ...mapped.env })
        .filter(([, one]) => one !== undefined)
        .sort(),
      mapped.stdin,
    ]);
  } catch (error) {
    if (error instanceof CapabilityError) return undefined;
    throw error;
  }
}
