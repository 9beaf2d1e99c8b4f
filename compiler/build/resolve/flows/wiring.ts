// The arguments that a step gives to a capability, checked against what that one takes.
import type { Json, JsonObject } from '../../../../runtime/base/api';
import { isObject } from '../../../../runtime/base/json-value';
import { didYouMean } from '../../../../runtime/base/suggest';
import { joinWords, quoted } from '../../../../runtime/base/text';
import { errorsOfSingleValues } from '../../../../runtime/call/args';
import type { Capability, Entry, JsonType, Shape } from '../../../../runtime/catalog/capability';
import type { Reference, StepValue } from '../../../../runtime/catalog/flow';
import { isAmong, unsendableValues } from '../../../../runtime/plan/empty-values';
import { explainErrors, sentence } from '../../../../runtime/validation/explain';
import { loadValidator } from '../../../../runtime/validation/validator';
import { openToCaller } from '../../../catalog/call-syntax/parameter-names';
import { typeText } from '../../../catalog/describe/arguments';
import type { Collector } from '../../../diagnostics/collector';
import { keyOf, type Locator } from '../../../diagnostics/place';
import { confinedPaths, holdsSecret } from '../../../json-schema/secret-paths';
import { requiredOf } from '../../../json-schema/walk';
import { refusalOf } from '../short/check-defaults';
import { Mistake, reporting } from '../short/mistake';
import { aroundHostVars, lookUp, type Names, partsOf, piecesIn, type Slot } from '../short/names';

interface Wired {
  value: StepValue;
  shape: Shape;
  /** Every argument and output that it is made of. */
  slots: Slot[];
  mayBeAbsent: boolean;
}

/** `at` is the place of the step. */
export function wireArguments(
  written: JsonObject,
  callee: Entry,
  names: Names,
  at: Locator,
  report: Collector,
): Record<string, StepValue> {
  const { capability } = callee;
  const wired = Object.entries(written).flatMap(([name, value]): [string, StepValue][] => {
    const shape = reporting(report, 'invalid-wiring', keyOf(at('args', name)), () =>
      shapeOfArgument(capability, name),
    );
    const checked =
      shape &&
      reporting(report, 'invalid-wiring', at('args', name), () => {
        const given = wire(value, names);
        checkFits(name, given, shape, callee);
        return given.value;
      });
    return checked ? [[name, checked]] : [];
  });
  const missing = requiredOf(capability.argsSchema).filter((name) => !Object.hasOwn(written, name));
  if (missing.length > 0) {
    const example = missing
      .map((name) => `"${name}": "${names.slots.has(name) ? `{${name}}` : '…'}"`)
      .join(', ');
    report.add(
      'invalid-wiring',
      at(),
      `\`${capability.id}\` needs ${joinWords(missing.map(quoted), 'and')}`,
      {
        help: `write { "call": "${capability.path ?? capability.id}", "args": { ${example} } }`,
      },
    );
  }
  return Object.fromEntries(wired);
}

function shapeOfArgument({ id, parameters, takesUndeclared }: Capability, name: string): Shape {
  const parameter = parameters.find((one) => one.name === name);
  const shape = parameter ? parameter.access === 'caller' && parameter.shape : takesUndeclared;
  if (shape) return shape;
  const open = openToCaller(parameters).map((one) => one.name);
  throw new Mistake(
    `\`${id}\` has no argument \`${name}\` that a caller can set`,
    didYouMean(name, open) ?? `it takes ${joinWords(open.map(quoted), 'and') || 'no arguments'}`,
  );
}

function wire(written: Json, names: Names): Wired {
  if (typeof written === 'string') return wireText(written, names);
  const literal = (value: Json): Wired => ({
    value: { literal: value },
    shape: { types: [] },
    slots: [],
    mayBeAbsent: false,
  });
  if (typeof written !== 'object' || written === null) return literal(written);
  const children = Object.entries(written).map(
    ([key, child]) => [key, wire(child, names)] as const,
  );
  const values = children.map(([key, { value }]) => [key, value] as const);
  if (values.every(([, value]) => 'literal' in value)) {
    const plain = values.map(
      ([key, value]) => [key, (value as { literal: Json }).literal] as const,
    );
    return literal(isObject(written) ? Object.fromEntries(plain) : plain.map(([, item]) => item));
  }
  const slots = children.flatMap(([, child]) => child.slots);
  if (isObject(written))
    return {
      value: { fields: Object.fromEntries(values) },
      shape: { types: ['object'] },
      slots,
      mayBeAbsent: false,
    };
  const items = children.find(([, child]) => child.shape.types.length > 0)?.[1].shape;
  return {
    value: { items: values.map(([, value]) => value) },
    shape: { types: ['array'], items },
    slots,
    mayBeAbsent: false,
  };
}

/** A placeholder that stands alone keeps its type. */
function wireText(text: string, names: Names): Wired {
  const pieces = piecesIn(text);
  const [only] = pieces;
  const alone =
    pieces.length === 1 && typeof only === 'object' ? lookUp(names, only.name) : undefined;
  if (Array.isArray(alone))
    return wire(
      alone.map((item) => item.replace(/[{}]/g, '$&$&')),
      names,
    );
  if (typeof alone === 'object')
    return {
      value: { reference: alone.reference },
      shape: alone.shape,
      slots: [alone],
      mayBeAbsent: alone.mayBeAbsent,
    };
  const parts = partsOf(pieces, names);
  const slots = parts.flatMap((part) => (typeof part === 'string' ? [] : part.slot));
  const joined = parts.flatMap((part): (string | Reference)[] =>
    typeof part === 'string' ? aroundHostVars(part) : [part.slot.reference],
  );
  const isLiteral = joined.every((part) => typeof part === 'string');
  return {
    value: isLiteral ? { literal: joined.join('') } : { text: joined },
    shape: { types: isLiteral ? [] : ['string'] },
    slots,
    mayBeAbsent: slots.some(({ mayBeAbsent }) => mayBeAbsent),
  };
}

function checkFits(
  name: string,
  given: Wired,
  shape: Shape,
  { capability, validators }: Entry,
): void {
  const subject = `\`${name}\` of \`${capability.id}\``;
  const isSecret = holdsSecret(capability.secrets, name);
  const secret = given.slots.find((slot) => slot.isSecret);
  if (secret && !isSecret)
    throw new Mistake(
      `the secret \`${secret.reference.keys}\` would go to ${subject}, which is not one`,
      'make that argument a `secret` too',
    );
  if (given.mayBeAbsent && requiredOf(capability.argsSchema).includes(name))
    throw new Mistake(
      `${subject} is required, and this value is optional`,
      "make the flow's argument required, or give it a default",
    );
  if (!canFit(given.shape, shape))
    throw new Mistake(
      `${subject} takes ${describe(shape)}, and this is ${describe(given.shape)}`,
      'reference' in given.value
        ? 'make the two types agree; a step gives text unless its `outputModes` is ["json"]'
        : 'a placeholder keeps its type only when it stands alone',
    );

  const parameter = capability.parameters.find((one) => one.name === name);
  const unsendable = parameter ? unsendableValues(capability, parameter) : [];
  const sure =
    'literal' in given.value
      ? given.value.literal
      : 'reference' in given.value
        ? given.slots[0]?.default
        : undefined;
  if (sure === undefined) return;
  if (isSecret)
    throw new Mistake(
      `${subject} is a secret, so it cannot have a value in the catalog`,
      'declare a `secret` argument in the flow, and pass that on',
    );
  if (isAmong(sure, unsendable))
    throw new Mistake(
      `${subject} would be given ${JSON.stringify(sure)}, which would send nothing`,
      'leave it out, or give that argument the same default',
    );
  // A path is sent with `./` in front.
  const isPath = confinedPaths(capability.argsSchema).some(([first]) => first === name);
  const refusal = capability.adapterType === 'cli' && !isPath && refusalOf(capability, name, sure);
  if (refusal)
    throw new Mistake(`\`${capability.id}\` would refuse this: ${refusal.message}`, refusal.hint);
  const errors =
    validators.args === undefined ? [] : loadValidator(validators.args)({ [name]: sure });
  const [first] = errors === 'slow' ? [] : explainErrors(errorsOfSingleValues(errors));
  if (first)
    throw new Mistake(
      `\`${capability.id}\` would refuse this: ${sentence(first, 'it')}`,
      'correct the value',
    );
}

/** Whether some value of one shape is also of the other. A shape without types takes anything. */
function canFit(from: Shape, to: Shape): boolean {
  if (from.types.length === 0 || to.types.length === 0) return true;
  const asOne = (type: JsonType): JsonType => (type === 'integer' ? 'number' : type);
  const isListed = ({ choices, freeText, types }: Shape): boolean =>
    choices !== undefined && !freeText && `${types}` === 'string';
  if (isListed(from) && isListed(to))
    return (from.choices ?? []).some((choice) => isAmong(choice, to.choices ?? []));
  return from.types.some(
    (type) =>
      to.types.map(asOne).includes(asOne(type)) &&
      (type !== 'array' || canFit(from.items ?? { types: [] }, to.items ?? { types: [] })),
  );
}

function describe(shape: Shape): string {
  return quoted(typeText(shape));
}
