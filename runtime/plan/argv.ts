import type { Json, JsonObject } from '../base/api';
import { CapabilityError } from '../base/errors';
import { isObject, own } from '../base/json-value';
import { kebabCase } from '../base/text';
import type { Capability, FlagDelivery, Parameter, PositionDelivery } from '../catalog/capability';
import { isRequired } from '../catalog/capability';
import { cannotSend, isAmong, unsendableValues } from './empty-values';

/** One word for the child, and the argument that it carries, so a refusal can name it. */
export interface Word {
  text: string;
  argument?: string;
}

export interface MappedArgs {
  /** Everything after the target's leading literal `args`, which the launch plan holds. */
  words: Word[];
  env: Record<string, string>;
  stdin?: string;
}

type Positional = Parameter & { delivery: PositionDelivery };

export function unsafeArgument(name: string, reason: string, hint?: string): CapabilityError {
  return new CapabilityError('unsafe_argument', `\`${name}\` ${reason}`, hint);
}

/** Positional parameters in the order in which they are sent. */
export function positionals({ parameters }: Pick<Capability, 'parameters'>): Positional[] {
  const side = ({ delivery }: Positional): number => (delivery.afterDoubleDash ? 1 : 0);
  return parameters
    .filter((parameter): parameter is Positional => parameter.delivery.as === 'position')
    .sort((a, b) => side(a) - side(b) || a.delivery.position - b.delivery.position);
}

export function mapArgs(capability: Capability, args: JsonObject): MappedArgs {
  const { parameters, executionTarget } = capability;
  const mapped: MappedArgs = { words: [], env: {} };
  const sent = new Set<Parameter>();
  let sentDoubleDash = false;

  const send = (parameter: Parameter): void => {
    const { name, delivery } = parameter;
    const value = own(args, name);
    if (sent.has(parameter) || value === undefined || value === null) return;
    sent.add(parameter);
    if (delivery.as === 'stdin') {
      mapped.stdin = wellFormed(name, textOf(value));
    } else if (delivery.as === 'env') {
      mapped.env[delivery.variable] = withoutNul(name, textOf(value));
    } else {
      const texts = wordsFor(name, delivery, value);
      if (texts.length === 0 && isAmong(value, unsendableValues(capability, parameter)))
        throw cannotSend(
          name,
          value,
          parameter.access === 'caller' && !isRequired(capability, name),
        );
      if (
        delivery.as === 'position' &&
        delivery.afterDoubleDash &&
        texts.length &&
        !sentDoubleDash
      ) {
        mapped.words.push({ text: '--' });
        sentDoubleDash = true;
      }
      for (const text of texts) mapped.words.push({ text: withoutNul(name, text), argument: name });
    }
  };

  let leading = true;
  for (const word of executionTarget.args ?? []) {
    if (typeof word !== 'string') {
      leading = false;
      send(parameters.find(({ name }) => name === word.arg) as Parameter);
    } else if (!leading) {
      mapped.words.push({ text: word });
    }
  }
  const ordered = positionals(capability);
  refuseGaps(ordered, args);
  parameters
    .filter(({ delivery }) => delivery.as !== 'position' && delivery.as !== 'rest')
    .forEach(send);
  if (capability.takesUndeclared) undeclaredParameters(parameters, args).forEach(send);
  ordered.forEach(send);
  parameters.forEach(send);
  return mapped;
}

function wordsFor(
  name: string,
  delivery: FlagDelivery | PositionDelivery | { as: 'rest' },
  value: Json,
): string[] {
  if (delivery.as === 'flag' && typeof value === 'boolean') {
    const flag = value ? delivery.flag : delivery.falseFlag;
    return flag === undefined ? [] : [flag];
  }
  const isPairs = delivery.as === 'flag' && delivery.style === 'pairs' && isObject(value);
  const texts = isPairs ? pairsOf(name, value) : itemsOf(name, value);
  if (delivery.as === 'rest') return texts;
  if (delivery.as === 'position') {
    return texts.map((text) =>
      delivery.afterDoubleDash ? text : notAnOption(name, delivery, text),
    );
  }
  const { flag, style } = delivery;
  return texts.flatMap((text) =>
    style === 'joined' || (text.startsWith('-') && flag.startsWith('--'))
      ? [`${flag}=${text}`]
      : [flag, notAnOption(name, delivery, text)],
  );
}

function itemsOf(name: string, value: Json): string[] {
  if (!Array.isArray(value)) return [textOf(value)];
  if (value.includes(null))
    throw unsafeArgument(name, 'holds a null item, which no word can carry');
  return value.map(textOf);
}

function pairsOf(name: string, value: JsonObject): string[] {
  return Object.entries(value).flatMap(([key, item]) => {
    if (key === '' || key.includes('=')) {
      throw unsafeArgument(
        name,
        'has a key that is empty or holds `=`, so its pair would be misread',
      );
    }
    return item === null ? [] : [`${key}=${textOf(item)}`];
  });
}

function textOf(value: Json): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

function notAnOption(name: string, { allowDash }: { allowDash?: true }, text: string): string {
  if (allowDash || !text.startsWith('-')) return text;
  throw unsafeArgument(
    name,
    'starts with `-`, so the command would read it as an option',
    'write a path as ./-name; an author can set `afterDoubleDash` or `allowDash` in `argMap`',
  );
}

function wellFormed(name: string, text: string): string {
  if (text.isWellFormed()) return text;
  throw unsafeArgument(name, 'holds a lone surrogate, which UTF-8 cannot carry');
}

export function withoutNul(name: string, text: string): string {
  if (!text.includes('\0')) return wellFormed(name, text);
  throw unsafeArgument(name, 'holds a NUL character', 'only standard input can carry one');
}

function refuseGaps(ordered: Positional[], args: JsonObject): void {
  let skipped: Positional | undefined;
  for (const parameter of ordered) {
    if (skipped?.delivery.afterDoubleDash !== parameter.delivery.afterDoubleDash)
      skipped = undefined;
    const value = own(args, parameter.name) ?? [];
    if (Array.isArray(value) && value.length === 0) {
      skipped ??= parameter;
    } else if (skipped) {
      const message = `\`${parameter.name}\` needs \`${skipped.name}\`, whose position it would take`;
      throw new CapabilityError('invalid_args', message);
    }
  }
}

function undeclaredParameters(declared: Parameter[], args: JsonObject): Parameter[] {
  const taken = new Set(
    declared.flatMap(({ delivery }) =>
      delivery.as === 'flag' ? [delivery.flag, delivery.falseFlag] : [],
    ),
  );
  const names = Object.keys(args).filter((key) => !declared.some(({ name }) => name === key));
  return names.map((name) => {
    const flag = `--${kebabCase(name)}`;
    if (!/^[A-Za-z\d][\w.-]*$/.test(name))
      throw unsafeArgument(name, 'cannot be the name of a flag');
    if (taken.has(flag))
      throw unsafeArgument(name, `would send \`${flag}\`, another argument's flag`);
    taken.add(flag);
    const delivery: FlagDelivery = { as: 'flag', flag, style: 'separate' };
    return { name, access: 'caller', shape: { types: [] }, delivery };
  });
}
