import type { JsonObject } from '../../../runtime/base/api';
import type {
  Capability,
  Origin,
  Parameter,
  Policy,
  Shape,
} from '../../../runtime/catalog/capability';
import { scopeOf } from '../../../runtime/catalog/capability';
import { toolspaceOf, withoutExtensions } from '../../../runtime/catalog/declarations';
import type { Collector } from '../../diagnostics/collector';
import { callerSchema, NO_ARGUMENTS } from '../../json-schema/args-schema';
import { shapeOf } from '../../json-schema/shape';
import { propertiesOf, type Schema } from '../../json-schema/walk';
import { type Default, type Signature, withDefaults } from './defaults';
import { checkMountValuesAreSent, declaredEmptyValues } from './empty-values';
import type { Member } from './mounts';
import { checkConflicts } from './parameters';
import type { PathClaim } from './paths';

type CallerSide = Pick<
  Capability,
  | 'argsSchema'
  | 'parameters'
  | 'takesUndeclared'
  | 'secrets'
  | 'sendsNothingFor'
  | 'defaults'
  | 'fixed'
>;

const UNKNOWN_SIGNATURE: Signature = {
  schema: NO_ARGUMENTS,
  validator: '',
  parameters: [],
  secrets: [],
};

/** The flat catalog entry of a member. Nothing about mounts or defaults is left for run time. */
export function assembleCapability(
  member: Member,
  claim: PathClaim,
  origin: Omit<Origin, 'pack' | 'defaults'>,
  report: Collector,
): Capability {
  const { id, mount, definition } = member;
  const { manifest, source } = definition.declaration;
  const { callerSide, defaultOrigins } = resolveCallerSide(member, report);
  const modes = manifest.outputModes ?? [manifest.outputSchema ? 'json' : 'text'];
  return {
    id,
    scope: scopeOf(id),
    toolspace: toolspaceOf(id),
    ...claim,
    summary: manifest.summary?.trim() ?? '',
    adapterType: definition.target.kind === 'process' ? 'cli' : 'internal',
    executionTarget: definition.executionTarget,
    sideEffects: manifest.sideEffects ?? 'unknown',
    lifecycleState: manifest.lifecycleState ?? 'draft',
    ...callerSide,
    policies: Object.keys(origin.policies) as Policy[],
    outputModes: modes,
    outputSchema: definition.output?.schema,
    successExitCodes: manifest.successExitCodes ?? [0],
    timeoutMs: manifest.timeoutMs,
    provider: manifest.provider,
    owner: manifest.owner,
    recommendedFor: (mount ? undefined : manifest.recommendedFor) ?? [],
    examples: (mount ? undefined : manifest.examples) ?? [],
    deprecation: withoutExtensions(manifest.deprecation) as Capability['deprecation'],
    importedFrom: withoutExtensions(manifest.importedFrom) as Capability['importedFrom'],
    origin: { ...origin, pack: source.pack, defaults: defaultOrigins },
  };
}

function resolveCallerSide(
  { definition, mount }: Member,
  report: Collector,
): { callerSide: CallerSide; defaultOrigins: Origin['defaults'] } {
  const { declaration, signature = UNKNOWN_SIGNATURE } = definition;
  const fixed = mount?.fixed ?? {};
  const fromMount = Object.entries(mount?.defaults ?? {}).map(
    ([name, value]): [string, Default] => [name, { value, from: 'mount' }],
  );
  const layers = [...definition.defaults, ...fromMount];
  const effective = [...new Map(layers)].filter(([name]) => !Object.hasOwn(fixed, name));
  const defaults = Object.fromEntries(effective.map(([name, { value }]) => [name, value]));

  // Free-form words could repeat a fixed flag, and most programs obey the last.
  const isLocked = Object.keys(fixed).length > 0;
  const parameters = withDefaults(declaration, signature, layers, fixed).map(
    (parameter): Parameter => {
      const isFreeForm =
        parameter.delivery.as === 'rest' ||
        !Object.hasOwn(propertiesOf(signature.schema), parameter.name);
      const isTaken = Object.hasOwn(fixed, parameter.name) || (isLocked && isFreeForm);
      return isTaken && parameter.access === 'caller'
        ? { ...parameter, access: 'fixed' }
        : parameter;
    },
  );
  checkConflicts(declaration, definition.target, parameters, report);
  const sendsNothingFor = declaredEmptyValues(definition, parameters);
  if (mount && definition.target.kind === 'process')
    checkMountValuesAreSent(mount, parameters, sendsNothingFor, report);
  const takesUndeclared = isLocked ? undefined : undeclaredShape(signature.schema);
  const hidden = parameters.filter(({ access }) => access === 'fixed').map(({ name }) => name);
  return {
    callerSide: {
      argsSchema: callerSchema(signature.schema, {
        defaults,
        hidden,
        takesUndeclared: takesUndeclared !== undefined,
      }),
      parameters,
      takesUndeclared,
      secrets: signature.secrets.length > 0 ? signature.secrets : undefined,
      sendsNothingFor,
      defaults,
      fixed,
    },
    defaultOrigins: Object.fromEntries(effective.map(([name, { from }]) => [name, from])),
  };
}

function undeclaredShape(schema: JsonObject): Shape | undefined {
  const allowed = [
    schema.additionalProperties,
    ...Object.values(schema.patternProperties ?? {}),
  ].filter(Boolean);
  return allowed.length > 0 ? shapeOf({ anyOf: allowed as Schema[] }, schema) : undefined;
}
