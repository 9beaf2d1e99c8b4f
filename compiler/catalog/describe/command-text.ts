// A command as one `run` line, whichever form it was written in. Two that send the same words read the same.
import { own } from '../../../runtime/base/json-value';
import { shellLine } from '../../../runtime/base/shell-line';
import type { ExecutionTarget } from '../../../runtime/catalog/capability';
import {
  type Capability,
  isRequired,
  type JoinedWord,
  type Parameter,
  type TargetWord,
} from '../../../runtime/catalog/capability';
import { positionals } from '../../../runtime/plan/argv';

type Command = Pick<Capability, 'executionTarget' | 'parameters'> &
  Partial<Pick<Capability, 'argsSchema' | 'defaults' | 'fixed'>>;

/** For people: a script is shown by its first line. */
export function commandText(command: Command): string {
  const {
    command: program,
    launcher,
    target,
    handler,
    isScript,
    args = [],
  } = command.executionTarget;
  if (handler !== undefined) return `the handler ${handler}`;
  if (isScript) {
    const [first, ...more] = `${args.at(-2)}`.split('\n');
    return `script: ${first}${more.length > 0 ? ' …' : ''}`;
  }
  const start = [launcher?.command, ...(launcher?.args ?? []), program, target?.path].filter(
    (word) => word !== undefined,
  );
  const line = [shellLine(start), ...wordsAfterProgram(command)].join(' ').replaceAll('}!', '}');
  return command.executionTarget.usesHostVars ? line.replaceAll('{{', '{') : line;
}

/** `!` follows a value that may start with `-`. Words that are sent only for an `ignored` argument are left out. */
export function wordsAfterProgram(command: Command, ignored: readonly string[] = []): string[] {
  const { executionTarget, parameters, argsSchema = {}, defaults, fixed } = command;
  const isAlwaysThere = (name: string): boolean =>
    (isRequired({ argsSchema }, name) || (own({ ...defaults, ...fixed }, name) ?? null) !== null) &&
    !parameters.some(
      (one) =>
        one.name === name && one.shape.types.some((type) => type === 'array' || type === 'null'),
    );
  const group = (names: string[], words: string[]): string[] => {
    if (names.some((name) => ignored.includes(name))) return [];
    return names.every(isAlwaysThere) && !words[0]?.endsWith('?}')
      ? words
      : [`[${words.join(' ')}]`];
  };
  const joined = ({ parts, allowDash }: JoinedWord): string =>
    parts.map((part) => (typeof part === 'string' ? shellLine([part]) : `{${part.arg}}`)).join('') +
    (allowDash ? '!' : '');
  const sent = new Set<Parameter>();
  const sentBy = (parameter: Parameter): string[] => {
    const { name, delivery, shape } = parameter;
    if (sent.has(parameter)) return [];
    sent.add(parameter);
    const value = `{${name}}${'allowDash' in delivery && delivery.allowDash ? '!' : ''}`;
    if (delivery.as === 'rest') return ignored.includes(name) ? [] : ['{...}'];
    if (delivery.as === 'position')
      return group([name], delivery.afterDoubleDash ? ['--', `{${name}}!`] : [value]);
    if (delivery.as === 'env' && delivery.with)
      return group([name], [`{${name}?}`, shellLine(delivery.with)]);
    if (delivery.as !== 'flag') return [];
    const { flag, style, falseFlag } = delivery;
    if (`${shape.types}` === 'boolean')
      return group([name], [`{${name}?}`, flag, ...(falseFlag ? ['else', falseFlag] : [])]);
    const repeats =
      style === 'pairs' ||
      shape.types.length === 0 ||
      shape.types.some((type) => type === 'array' || type === 'boolean');
    return group(
      [name],
      [...(style === 'joined' ? [`${flag}={${name}}`] : [flag, value]), ...(repeats ? ['…'] : [])],
    );
  };
  const textOf = (word: TargetWord): string[] => {
    if (typeof word === 'string') return [shellLine([word])];
    if ('arg' in word) return parameters.filter(({ name }) => name === word.arg).flatMap(sentBy);
    if ('parts' in word) {
      const [only] = word.parts;
      const isList =
        typeof only === 'object' &&
        parameters.some(({ name, shape }) => name === only.arg && shape.types.includes('array'));
      return [isList && argsSchema.type ? `[${joined(word)}]` : joined(word)];
    }
    const { ifGiven = [], ifTrue = [], words } = word;
    const inner = words.map((one) => (typeof one === 'string' ? shellLine([one]) : joined(one)));
    return group([...ifGiven, ...ifTrue], [...ifTrue.map((name) => `{${name}?}`), ...inner]);
  };
  const flags = parameters.filter(({ delivery }) => delivery.as === 'flag');
  return [
    ...(executionTarget.args ?? []).flatMap(textOf),
    ...[...flags, ...positionals(command), ...parameters].flatMap(sentBy),
  ];
}

/** The fields of a manifest that gives one file to a command which takes only `rest` words. */
export function entryTakingFile({ command = '', args = [] }: ExecutionTarget): string {
  const run = `${shellLine([command, ...args.filter((word) => typeof word === 'string')])} {file}`;
  return `"run": ${JSON.stringify(run)}, "args": { "file": "path" }`;
}
