import type { JsonObject } from '../base/api';
import type { Environment, Host } from '../base/host';
import { isObject, own } from '../base/json-value';
import type { Capability } from '../catalog/capability';
import { overlay, variable } from '../plan/environment';
import { convertWords } from './convert-text';

/** The values of the arguments that were not given, and that take their default from a variable. */
export function defaultsFromEnvironment(
  { parameters }: Capability,
  given: unknown,
  host: Host,
  fromCaller?: Environment,
  fromFiles?: Environment,
): JsonObject | undefined {
  const wanted = parameters.filter(
    ({ name, defaultFrom }) => defaultFrom && !(isObject(given) && own(given, name) !== undefined),
  );
  if (wanted.length === 0) return undefined;
  const env = { ...fromFiles };
  for (const layer of [host.env, fromCaller]) overlay(host, env, layer);
  const values = wanted.flatMap(({ name, shape, defaultFrom = '' }) => {
    // CI systems pass an empty value for a variable that is not set.
    const text = variable(host, env, defaultFrom);
    return text ? [[name, convertWords(name, [text], shape)]] : [];
  });
  return Object.fromEntries(values);
}
