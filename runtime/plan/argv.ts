import type { Json, JsonObject } from '../base/api';
import { CapabilityError } from '../base/errors';
import type { Environment } from '../base/host';
import { isObject, own } from '../base/json-value';
import { kebabCase } from '../base/text';
import type { Capability, FlagDelivery, Parameter, PositionDelivery } from '../catalog/capability';
import { isRequired } from '../catalog/capability';
import { cannotSend, isAmong, unsendableValues } from './empty-values';
import { fillTemplate } from './templates';
import type { Word } from './words';
import { itemsOf, textOf, unsafeArgument, wellFormed, withoutNul, wouldBeOption } from './words';

export interface MappedArgs {
  /** Everything after the target's leading literal `args`, which the launch plan holds. */
  words: Word[];
  /** `undefined` removes a variable that the child would inherit. */
  env: Environment;
  stdin?: string;
}

type Positional = Parameter & { delivery: PositionDelivery };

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
    if (delivery.as === 'env' && delivery.forScript && (value ?? false) === false) {
      mapped.env[delivery.variable] = undefined;
      return;
    }
    if (sent.has(parameter) || value === undefined || value === null) return;
    sent.add(parameter);
    const refuseIfUnsendable = (): void => {
      if (isAmong(value, unsendableValues(capability, parameter)))
        throw cannotSend(
          name,
          value,
          parameter.access === 'caller' && !isRequired(capability, name),
        );
    };
    if (delivery.as === 'placed') {
      refuseIfUnsendable();
    } else if (delivery.as === 'stdin') {
      mapped.stdin = wellFormed(name, textOf(value));
    } else if (delivery.as === 'env') {
      mapped.env[delivery.variable] = withoutNul(name, textOf(value));
      for (const text of delivery.with ?? []) mapped.words.push({ text });
      if (delivery.forScript) notAnOption(name, delivery, textOf(value));
    } else {
      const texts = wordsFor(name, delivery, value);
      if (texts.length === 0) refuseIfUnsendable();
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
    leading &&= typeof word === 'string';
    if (typeof word !== 'string' && 'arg' in word)
      send(parameters.find(({ name }) => name === word.arg) as Parameter);
    else if (!leading) mapped.words.push(...fillTemplate(word, args));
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

function notAnOption(name: string, { allowDash }: { allowDash?: true }, text: string): string {
  if (allowDash || !text.startsWith('-')) return text;
  throw wouldBeOption(name);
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

/** The parameters that take bare words on axf's command line, in that order. */
export function bareWordParameters(capability: Pick<Capability, 'parameters'>): Parameter[] {
  const placed = capability.parameters.flatMap((parameter) => {
    const { delivery } = parameter;
    return delivery.as === 'placed' && delivery.position !== undefined
      ? { parameter, position: delivery.position }
      : [];
  });
  return [
    ...placed.sort((a, b) => a.position - b.position).map(({ parameter }) => parameter),
    ...positionals(capability),
  ];
}
