// Questions for a person at a terminal. They are drawn on stderr, so that stdout holds only results.
import { autocomplete, confirm, isCancel, password, select, text } from '@clack/prompts';
import type { Json, JsonObject, SideEffects } from '../../../runtime/base/api';
import { messageOf } from '../../../runtime/base/errors';
import { oneLine } from '../../../runtime/base/text';
import { convertWords } from '../../../runtime/call/convert-text';
import { type Capability, commandPath } from '../../../runtime/catalog/capability';
import { interrupted } from '../../../runtime/process/child-tree';
import { isSwitch } from '../../catalog/call-syntax/parameter-names';
import { type ArgumentInfo, describeArguments } from '../../catalog/describe/arguments';
import { shorten } from '../../catalog/describe/shorten';
import { holdsSecret } from '../../json-schema/secret-paths';

const output = process.stderr;
const LEVELS: [SideEffects, string][] = [
  ['write', 'changes things that can be changed back'],
  ['read', 'only looks'],
  ['none', 'touches nothing'],
  ['destructive', 'may lose data, so each call asks first'],
];

/** Ctrl-C and Escape end the command, as an interrupt does. */
async function answerTo<Value>(question: Promise<Value>): Promise<Exclude<Value, symbol>> {
  const answer = await question;
  if (isCancel(answer) || answer === undefined) throw interrupted('SIGINT');
  return answer as Exclude<Value, symbol>;
}

/** Resolves to the ID. Each typed word must be in the path or the summary. */
export function pickCapability(capabilities: readonly Capability[]): Promise<string> {
  const options = capabilities.map((one) => ({
    value: one.id,
    label: commandPath(one),
    hint: shorten(one.summary, 60),
  }));
  const texts = new Map(
    capabilities.map((one) => [one.id, `${commandPath(one)} ${one.summary}`.toLowerCase()]),
  );
  const filter = (typed: string, { value }: { value: string }): boolean =>
    typed
      .toLowerCase()
      .split(/\s+/)
      .every((word) => texts.get(value)?.includes(word));
  return answerTo(
    autocomplete({ message: 'Run which capability?', options, filter, maxItems: 12, output }),
  );
}

export async function askForArguments(
  capability: Capability,
  names: readonly string[],
): Promise<JsonObject> {
  const answers: JsonObject = {};
  for (const argument of describeArguments(capability).filter(({ name }) => names.includes(name)))
    answers[argument.name] = await askFor(argument, holdsSecret(capability.secrets, argument.name));
  return answers;
}

async function askFor(
  { name, description, type, shape }: ArgumentInfo,
  isSecret: boolean,
): Promise<Json> {
  const message = oneLine(description ? `${name}: ${description}` : name);
  if (isSwitch(shape)) return answerTo(confirm({ message, output }));
  if (shape.choices && !shape.freeText && !isSecret) {
    const options = shape.choices.map((choice, index) => ({
      value: index,
      label: oneLine(typeof choice === 'string' ? choice : JSON.stringify(choice)),
    }));
    return shape.choices[await answerTo(select({ message, options, output }))] as Json;
  }
  const isList = `${shape.types}` === 'array';
  const read = (typed: string): Json =>
    convertWords(name, isList ? typed.trim().split(/\s+/) : [typed], shape);
  const validate = (typed = ''): string | undefined => {
    try {
      const isText =
        typeof read(typed) === 'string' &&
        shape.types.length > 0 &&
        !shape.types.includes('string');
      return typed.trim() === '' || isText
        ? `Enter a value of the type ${oneLine(type)}`
        : undefined;
    } catch (error) {
      return messageOf(error);
    }
  };
  const ask = isSecret ? password : text;
  return read(
    await answerTo(
      ask({ message: isList ? `${message} (separated by spaces)` : message, validate, output }),
    ),
  );
}

export function askForLevel({ id, summary }: Capability): Promise<SideEffects> {
  const options = LEVELS.map(([value, hint]) => ({ value, hint }));
  return answerTo(
    select({ message: `The side effects of ${id} (${shorten(summary, 60)})`, options, output }),
  );
}
