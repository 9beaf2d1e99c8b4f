import type { JsonObject } from '../../../runtime/base/api';
import { messageOf } from '../../../runtime/base/errors';
import type { ExecutionTarget, Platform } from '../../../runtime/catalog/capability';
import { PLATFORMS } from '../../../runtime/catalog/capability';
import { withoutExtensions } from '../../../runtime/catalog/declarations';
import type { Target } from '../../../runtime/catalog/target';
import { targetOf } from '../../../runtime/catalog/target';
import type { Collector } from '../../diagnostics/collector';
import { below, keyOf, type Locator } from '../../diagnostics/place';
import { NO_ARGUMENTS, toArgsSchema } from '../../json-schema/args-schema';
import { compileValidator, rulesOnly } from '../../json-schema/compile-validator';
import { dataSchemaOf } from '../../json-schema/data-schema';
import { normalizeSchema } from '../../json-schema/normalize';
import { secretPaths } from '../../json-schema/secret-paths';
import type { CompileCache } from '../cache';
import type { Declaration } from '../load/declarations';
import { isFlow } from '../load/declarations';
import { type Default, declaredDefaults, type Signature } from './defaults';
import { checkOutputsHaveInputs } from './flows/skipping';
import { checkIdForm } from './ids';
import { checkSecretsStayOutOfArgv, placeOfArgument, resolveParameters } from './parameters';
import { checkService } from './service';
import { checkDefaultsCanBeSent } from './short/check-defaults';
import { expandTarget, hasShortKeys, namesOf } from './short/expand';
import { withLongArgs } from './short/long-args';
import { MOST_VAR_CHARACTERS, type Names, sizeOfVarsIn } from './short/names';
import { declarationOn, schemaWithout } from './short/platforms';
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
  /** What its placeholders can name. Absent when it has no short keys or steps, or after an error. */
  names?: Names;
  /** The platforms that differ; null for one that is not supported. */
  variants?: Partial<Record<Platform, Definition | null>>;
}

interface CompiledSchema {
  schema: JsonObject;
  validator: string;
}

/** Undefined when the declaration is too large, or has no usable ID; in that case its other problems are still reported. */
export function define(
  written: Declaration,
  cache: CompileCache,
  report: Collector,
): Definition | undefined {
  if (sizeOfVarsIn(written.manifest) > MOST_VAR_CHARACTERS) {
    report.add(
      'limit-exceeded',
      keyOf(written.at('id')),
      'with its vars put in, it is over the limit of 8 MiB',
    );
    return undefined;
  }
  const declaration = withLongArgs(written, report);
  const { manifest, at } = declaration;
  const hasId = checkIdentity(declaration, report);
  if (manifest.sideEffects === 'unknown' && (manifest.lifecycleState ?? 'draft') !== 'draft') {
    report.add(
      'unknown-side-effects',
      at('sideEffects'),
      `\`${manifest.id}\` is ${manifest.lifecycleState}, so its side effects must be known`,
    );
  }
  const args = argsSchemaOf(declaration, cache, report);
  const definition = defineTarget(declaration, args, report);
  checkOutputFields(definition, report);
  checkService(definition, report);
  checkOutputsHaveInputs(declaration, report);
  const atOutput = below(at, 'outputSchema');
  const outputSchema =
    manifest.outputSchema && normalizeSchema(manifest.outputSchema as JsonObject, atOutput, report);
  // One validator checks all of `data`, so that one time limit holds for all its lines.
  const ofData =
    outputSchema &&
    compiled(
      dataSchemaOf({ outputModes: manifest.outputModes, outputSchema }) as JsonObject,
      atOutput,
      cache,
      report,
    );
  const output = ofData && { ...ofData, schema: outputSchema };
  const variants = PLATFORMS.flatMap((platform): [Platform, Definition | null][] => {
    const changes = manifest.platforms?.[platform];
    if (!changes) return changes === null ? [[platform, null]] : [];
    const variant = defineTarget(
      declarationOn(declaration, platform, changes as JsonObject),
      args && {
        ...args,
        schema: schemaWithout(
          args.schema,
          changes.without,
          below(at, 'platforms', platform, 'without'),
          report,
        ),
      },
      report,
    );
    if (variant.target.kind !== definition.target.kind)
      report.add(
        'invalid-target',
        keyOf(at('platforms', platform)),
        'a capability is a command, a handler or a flow on every platform alike',
        {
          help: 'for several lines here, make its own `run` a list too',
        },
      );
    return [[platform, variant]];
  });
  return hasId
    ? {
        ...definition,
        output,
        variants: variants.length > 0 ? Object.fromEntries(variants) : undefined,
      }
    : undefined;
}

/** What runs and how the arguments reach it, which may differ from platform to platform. */
function defineTarget(
  declaration: Declaration,
  args: CompiledSchema | undefined,
  report: Collector,
): Definition {
  const { manifest, unusable, source } = declaration;
  const reported = report.diagnostics.length;
  const long = resolveTarget(declaration, report);
  const isShort = hasShortKeys(declaration);
  const isUsable = !unusable.has('argMap') && !unusable.has('executionTarget');
  const hasPlaceholders =
    isShort ||
    manifest.args ||
    manifest.needs ||
    manifest.finally ||
    manifest.unless ||
    manifest.inputs;
  const names = args && isUsable && hasPlaceholders ? namesOf(declaration, args.schema) : undefined;
  const short = isShort && names ? expandTarget(declaration, long, names, report) : undefined;
  const executionTarget = short
    ? (withoutExtensions(short.executionTarget) as ExecutionTarget)
    : long;
  const target = targetOf({
    adapterType: isFlow(manifest) ? 'flow' : undefined,
    executionTarget,
    origin: source,
  });
  const isTargetSound = report.diagnostics.length === reported;
  if (!args || !isUsable || (isShort && !short))
    return { declaration, executionTarget, target, isTargetSound, defaults: [] };

  const parameters = resolveParameters(declaration, args.schema, target, short?.deliveries, report);
  const secrets = secretPaths(args.schema);
  if (target.kind === 'process')
    checkSecretsStayOutOfArgv(
      parameters,
      secrets,
      (name) => placeOfArgument(declaration, name),
      report,
    );
  const signature = { ...args, parameters, secrets };
  const defaults = declaredDefaults(declaration, signature, report);
  const definition = {
    declaration,
    executionTarget,
    target,
    isTargetSound,
    signature,
    defaults,
    names,
  };
  if (names && (manifest.args || manifest.run || manifest.script))
    checkDefaultsCanBeSent(definition, names, report);
  return definition;
}

function checkOutputFields(
  { declaration: { manifest, at }, target }: Definition,
  report: Collector,
): void {
  const { outputModes = [], outputSchema } = manifest;
  const alone = outputModes.find((mode) => mode !== 'text' && mode !== 'json');
  if (target.kind === 'flow' && (manifest.outputModes || outputSchema))
    report.add(
      'invalid-value',
      keyOf(at(outputSchema ? 'outputSchema' : 'outputModes')),
      "a flow's `data` is an object of the outputs that its steps name",
      {
        help: 'remove it here, and write `as` on a step',
      },
    );
  else if (
    alone &&
    (outputModes.length > 1 || (outputSchema && alone !== 'jsonl') || target.kind !== 'process')
  )
    report.add(
      'invalid-value',
      at('outputModes'),
      `\`${alone}\` goes with no other mode${alone === 'jsonl' ? '' : ', no `outputSchema`'} and no handler`,
      { help: `write "outputModes": ["${alone}"] on a command, or remove it` },
    );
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

function argsSchemaOf(
  declaration: Declaration,
  cache: CompileCache,
  report: Collector,
): CompiledSchema | undefined {
  const { manifest, unusable } = declaration;
  if (unusable.has('argsSchema')) return undefined;
  const at = below(declaration.at, 'argsSchema');
  const normalized = manifest.argsSchema
    ? normalizeSchema(manifest.argsSchema as JsonObject, at, report)
    : NO_ARGUMENTS;
  const schema = normalized && toArgsSchema(normalized, at, report);
  return schema && compiled(schema, at, cache, report);
}

function compiled(
  schema: JsonObject,
  at: Locator,
  cache: CompileCache,
  report: Collector,
): CompiledSchema | undefined {
  try {
    const rules = rulesOnly(schema);
    const validator = cache.keep('validator', JSON.stringify(rules), () => compileValidator(rules));
    return { schema, validator };
  } catch (error) {
    const reason = error instanceof RangeError ? 'it is too large' : messageOf(error);
    report.add('invalid-schema', at(), `the schema cannot be compiled: ${reason}`);
    return undefined;
  }
}
