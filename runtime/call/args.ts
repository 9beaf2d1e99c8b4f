import type { ErrorObject } from 'ajv';
import type { JsonObject } from '../base/api';
import { CapabilityError } from '../base/errors';
import { copyJson, isPlainObject } from '../base/json-value';
import type { Capability, Entry } from '../catalog/capability';
import { loadValidator, type PathCheck } from '../validation/validator';
import { invalidArgs, unknownArgument } from './refuse-args';

export interface ArgsSettings {
  isConfined?: PathCheck;
  /** Defaults that variables gave, which beat the manifest's. */
  fromEnvironment?: JsonObject;
  /** Arguments that hold a stand-in, since a step has yet to give their values. */
  pending?: readonly string[];
}

/** The caller's arguments over the defaults, with a mount's fixed values; checked as one whole. */
export function resolveArgs(
  { capability, validators }: Pick<Entry, 'capability' | 'validators'>,
  given: unknown,
  { isConfined, fromEnvironment, pending = [] }: ArgsSettings = {},
): JsonObject {
  const args = {
    ...capability.defaults,
    ...fromEnvironment,
    ...callerArgs(capability, given),
    ...capability.fixed,
  };
  if (validators.args !== undefined) {
    const inSchema = { ...args };
    for (const { name, access } of capability.parameters) {
      if (access === 'author') delete inSchema[name];
    }
    for (const name of pending) delete inSchema[name];
    const all = loadValidator(validators.args)(inSchema, isConfined);
    const errors = all === 'slow' || pending.length === 0 ? all : errorsOfSingleValues(all);
    if (errors.length > 0) throw invalidArgs(capability, errors);
  }
  return args;
}

function callerArgs(capability: Capability, given: unknown): JsonObject {
  if (given === undefined) return {};
  if (!isPlainObject(given)) {
    throw new CapabilityError('invalid_args', 'the arguments must be an object');
  }
  const args: JsonObject = {};
  for (const [name, value] of Object.entries(given)) {
    if (value === undefined) continue;
    const parameter = capability.parameters.find((candidate) => candidate.name === name);
    const isOpen = parameter ? parameter.access === 'caller' : capability.takesUndeclared;
    if (!isOpen || name === '__proto__') throw unknownArgument(capability, name);
    args[name] = copyJson(value, name);
  }
  return args;
}

/** While some arguments are absent, only what is wrong with a value in itself proves anything. */
export function errorsOfSingleValues(errors: ErrorObject[]): ErrorObject[] {
  return errors.filter(
    ({ instancePath, schemaPath }) =>
      instancePath !== '' && !/^#\/(anyOf|oneOf|then|else|dependentSchemas)\//.test(schemaPath),
  );
}
