import { parse } from 'shell-quote';
import type { JsonObject } from '../../../runtime/base/api';
import { CapabilityError, toProblem } from '../../../runtime/base/errors';
import { resolveArgs } from '../../../runtime/call/args';
import { secretsIn } from '../../../runtime/call/find-secrets';
import type { Entry } from '../../../runtime/catalog/capability';
import { mapArgs } from '../../../runtime/plan/argv';
import { findByPath } from '../../catalog/call-syntax/find-by-path';
import { COMMAND_LINE_HINTS } from '../../catalog/call-syntax/hints';
import { readOptions } from '../../catalog/call-syntax/options';
import { readArguments } from '../../catalog/call-syntax/read-arguments';
import { RUN_OPTIONS } from '../../catalog/call-syntax/run-options';
import { unknownCapability } from '../../catalog/call-syntax/unknown-path';
import type { Collector } from '../../diagnostics/collector';
import type { Place } from '../../diagnostics/place';

/** Stands for what a shell would fill in, which the build cannot know. */
const EXPANSION = '\uE000';

/** Checks an `axf run` example as the CLI would check the call. Nothing is executed. */
export function checkExample(
  example: string,
  place: Place,
  entries: ReadonlyMap<string, Entry>,
  report: Collector,
): void {
  if (!/^\s*axf\s+run(\s|$)/.test(example)) return;
  try {
    const { options, operands } = readOptions(
      shellWords(example).slice(2),
      RUN_OPTIONS,
      'axf run',
      true,
    );
    const found = findByPath(operands, (id) => entries.get(id));
    if (!found)
      throw unknownCapability(
        operands,
        [...entries.values()].map(({ capability }) => capability),
      );
    const { entry, rest } = found;
    const isPartial =
      options.get('args')?.includes('-') ||
      rest.some(
        (word, index) => word.includes(EXPANSION) || (word === '-' && rest[index - 1] === '--args'),
      );
    const { args } = readArguments(
      entry.capability,
      { before: [], after: rest },
      options,
      () => '{}',
    );
    if (spellsOutSecret(entry, args)) {
      report.add('secret-in-example', place, 'this example gives a secret a value', {
        withoutExcerpt: true,
      });
    }
    if (!isPartial && !options.has('help')) checkCall(entry, args);
  } catch (error) {
    if (!(error instanceof CapabilityError)) throw error;
    // As in a mount, such a value is a warning: only the call that it describes is refused.
    const code = error.reason?.kind === 'unsendable' ? 'unsendable-value' : 'invalid-example';
    report.add(code, place, `this example would be refused: ${error.message}`, {
      help: toProblem(error, COMMAND_LINE_HINTS).hint,
    });
  }
}

function checkCall(entry: Entry, given: JsonObject): void {
  const { capability } = entry;
  // The build cannot know what the caller's environment will give.
  const pending = capability.parameters
    .filter(({ name, defaultFrom }) => defaultFrom && !Object.hasOwn(given, name))
    .map(({ name }) => name);
  const fromEnvironment = Object.fromEntries(pending.map((name) => [name, 'x']));
  const args = resolveArgs(entry, given, { fromEnvironment, pending });
  if (capability.adapterType !== 'flow') mapArgs(capability, args);
}

function spellsOutSecret({ capability }: Entry, args: JsonObject): boolean {
  return secretsIn(capability.secrets, args).some(
    (secret) => secret !== '' && !secret.includes(EXPANSION),
  );
}

/** The words of the first command on a shell line. */
function shellWords(line: string): string[] {
  let tokens: ReturnType<typeof parse>;
  try {
    tokens = parse(line.replace(/\s\d(?=[<>])/g, ' '), (name) => (name === '' ? '$' : EXPANSION));
  } catch {
    throw new CapabilityError('invalid_usage', 'a shell could not read it');
  }
  const words: string[] = [];
  for (const token of tokens) {
    if (typeof token === 'string') words.push(token);
    else if ('pattern' in token) words.push(token.pattern);
    else break;
  }
  return words;
}
