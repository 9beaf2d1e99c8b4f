import type { JsonObject } from '../../../runtime/base/api';
import { messageOf } from '../../../runtime/base/errors';
import type { ExecutionTarget } from '../../../runtime/catalog/capability';
import type { Target } from '../../../runtime/catalog/target';
import { targetOf } from '../../../runtime/catalog/target';
import type { Collector } from '../../diagnostics/collector';
import { below, type Locator } from '../../diagnostics/place';
import { NO_ARGUMENTS, toArgsSchema } from '../../json-schema/args-schema';
import { compileValidator, rulesOnly } from '../../json-schema/compile-validator';
import { normalizeSchema } from '../../json-schema/normalize';
import { holdsSecret, secretPaths } from '../../json-schema/secret-paths';
import type { CompileCache } from '../cache';
import type { Declaration } from '../load/declarations';
import { type Default, declaredDefaults, type Signature } from './defaults';
import { checkIdForm } from './ids';
import { placeOfArgument, resolveParameters } from './parameters';
import { resolveTarget } from './target';

/** All that can be worked out about a capability from its own file. */
export interface Definition {
  declaration: Declaration;
  executionTarget: ExecutionTarget;
  target: Target;
  isTargetSound: boolean;
  /** Absent when a reported error hides which arguments it takes. */
  signature?: Signature;
  defaults: [string, Default][];
  output?: CompiledSchema;
}

interface CompiledSchema {
  schema: JsonObject;
  validator: string;
}

/** Undefined when the declaration has no usable ID; its other problems are still reported. */
export function define(
  declaration: Declaration,
  cache: CompileCache,
  report: Collector,
): Definition | undefined {
  const { manifest, at } = declaration;
  const hasId = checkIdentity(declaration, report);
  if (manifest.sideEffects === 'unknown' && (manifest.lifecycleState ?? 'draft') !== 'draft') {
    report.add(
      'unknown-side-effects',
      at('sideEffects'),
      `\`${manifest.id}\` is ${manifest.lifecycleState}, so its side effects must be known`,
    );
  }
  const reported = report.diagnostics.length;
  const executionTarget = resolveTarget(declaration, report);
  const target = targetOf({ executionTarget, origin: declaration.source });
  const isTargetSound = report.diagnostics.length === reported;
  const { outputModes = [] } = manifest;
  if (
    outputModes.includes('bytes') &&
    (outputModes.length > 1 || manifest.outputSchema || target.kind !== 'process')
  )
    report.add(
      'invalid-value',
      at('outputModes'),
      '`bytes` goes with no other mode, no `outputSchema` and no handler',
      { help: 'write "outputModes": ["bytes"] on a command, or remove it' },
    );
  const signature = signatureOf(declaration, target, cache, report);
  const defaults = signature ? declaredDefaults(declaration, signature, report) : [];
  const atOutput = below(at, 'outputSchema');
  const outputSchema =
    manifest.outputSchema && normalizeSchema(manifest.outputSchema as JsonObject, atOutput, report);
  const output = outputSchema && compiled(outputSchema, atOutput, cache, report);
  return hasId
    ? { declaration, executionTarget, target, isTargetSound, signature, defaults, output }
    : undefined;
}

function checkIdentity(
  { manifest: { id, scope }, unusable, source, at }: Declaration,
  report: Collector,
): boolean {
  if (unusable.has('id') || !checkIdForm({ id, place: at('id') }, report)) return false;
  if (scope && !id.startsWith(`${scope}.`)) {
    report.add('invalid-id', at('scope'), `\`scope\` must be the first part of \`${id}\``, {
      help: 'correct or remove it',
    });
  }
  if (source.pack !== undefined && !id.startsWith('global.')) {
    report.add(
      'invalid-id',
      at('id'),
      `\`${id}\` is in a pack, so it must start with \`global.\``,
      { help: 'rename it in the pack' },
    );
  }
  return true;
}

function signatureOf(
  declaration: Declaration,
  target: Target,
  cache: CompileCache,
  report: Collector,
): Signature | undefined {
  const { manifest, unusable } = declaration;
  if (unusable.has('argsSchema')) return undefined;
  const at = below(declaration.at, 'argsSchema');
  const normalized = manifest.argsSchema
    ? normalizeSchema(manifest.argsSchema as JsonObject, at, report)
    : NO_ARGUMENTS;
  const schema = normalized && toArgsSchema(normalized, at, report);
  const args = schema && compiled(schema, at, cache, report);
  if (!args || unusable.has('argMap') || unusable.has('executionTarget')) return undefined;

  const parameters = resolveParameters(declaration, args.schema, target, report);
  const secrets = secretPaths(args.schema);
  for (const { name, delivery } of target.kind === 'process' ? parameters : []) {
    if (holdsSecret(secrets, name) && delivery.as !== 'env' && delivery.as !== 'stdin') {
      report.add(
        'secret-in-argv',
        placeOfArgument(declaration, name),
        `the secret \`${name}\` is sent as a word, where \`ps\` shows it`,
      );
    }
  }
  return { ...args, parameters, secrets };
}

function compiled(
  schema: JsonObject,
  at: Locator,
  cache: CompileCache,
  report: Collector,
): CompiledSchema | undefined {
  try {
    const rules = rulesOnly(schema);
    const validator = cache.remember('validator', JSON.stringify(rules), () =>
      compileValidator(rules),
    );
    return { schema, validator };
  } catch (error) {
    const reason = error instanceof RangeError ? 'it is too large' : messageOf(error);
    report.add('invalid-schema', at(), `the schema cannot be compiled: ${reason}`);
    return undefined;
  }
}
