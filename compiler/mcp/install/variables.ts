// Some clients start a server with only a part of their environment.
import type { JsonObject } from '../../../runtime/base/api';
import { isObject } from '../../../runtime/base/json-value';
import { CALLS_VARIABLE, CEILING_VARIABLE } from '../../../runtime/base/own-variables';
import type { Capability } from '../../../runtime/catalog/capability';
import type { Client } from './clients';

/** A ceiling, the roots, and the folder that `axf history` reads. */
const OWN_VARIABLES = [
  CEILING_VARIABLE,
  CALLS_VARIABLE,
  'AXF_PROJECT_ROOT',
  'AXF_EXECUTION_ROOT',
  'XDG_STATE_HOME',
];
/** Wider than any client's own rule, since naming one too many does no harm. */
const MAY_BE_STRIPPED = /TOKEN|SECRET|PASS|KEY|AUTH|CRED|PRIVATE|CERT/i;

/** The variables that manifests name: roots of targets, defaults of arguments, and `passEnv`. */
function declaredVariables(capabilities: readonly Capability[]): string[] {
  const variants = capabilities.flatMap((one) => [one, ...Object.values(one.platforms ?? {})]);
  const names = variants.flatMap((one) => [
    one?.executionTarget.target?.fromEnv,
    ...(one?.executionTarget.passEnv ?? []),
    ...(one?.parameters ?? []).map(({ defaultFrom }) => defaultFrom),
  ]);
  return [...new Set(names)].filter((name): name is string => /^\w+$/.test(name ?? '')).sort();
}

/** The field that makes the client pass them on. It keeps what the entry has there already. */
export function variableFields(
  { passesVariables }: Client,
  capabilities: readonly Capability[],
  old: JsonObject,
): JsonObject {
  if (passesVariables === undefined) return {};
  const declared = declaredVariables(capabilities);
  if (passesVariables !== 'unless-secret') {
    const listed = old[passesVariables.listedIn];
    const all = [...(Array.isArray(listed) ? listed : []), ...OWN_VARIABLES, ...declared];
    return { [passesVariables.listedIn]: [...new Set(all)] };
  }
  const stripped = declared.filter((name) => MAY_BE_STRIPPED.test(name));
  const references = Object.fromEntries(stripped.map((name) => [name, `$${name}`]));
  return stripped.length > 0 ? { env: { ...references, ...(isObject(old.env) && old.env) } } : {};
}
