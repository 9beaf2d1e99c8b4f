import type { JsonObject } from '../../../runtime/base/api';
import type {
  Capability,
  Origin,
  Parameter,
  Platform,
  Policy,
  Shape,
  Variant,
} from '../../../runtime/catalog/capability';
import { scopeOf } from '../../../runtime/catalog/capability';
import { toolspaceOf, withoutExtensions } from '../../../runtime/catalog/declarations';
import type { WorkspaceSettings } from '../../../runtime/catalog/layout';
import type { Collector } from '../../diagnostics/collector';
import { callerSchema, NO_ARGUMENTS } from '../../json-schema/args-schema';
import { shapeOf } from '../../json-schema/shape';
import { omit, propertiesOf, type Schema } from '../../json-schema/walk';
import { type Default, type Signature, withDefaults } from './defaults';
import { checkMountValuesAreSent, declaredEmptyValues } from './empty-values';
import { withBareWords } from './flows/bare-words';
import type { Composition } from './flows/compose';
import type { Member } from './mounts';
import { checkConflicts } from './parameters';
import type { PathClaim } from './paths';
import { sandboxFields } from './sandbox';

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

/** What the rest of the project decides about a member. */
interface Setting {
  claim: PathClaim;
  composition: Composition | undefined;
  workspace: WorkspaceSettings;
}

/** The flat catalog entry of a member. Nothing about mounts or defaults is left for run time. */
export function assembleCapability(
  member: Member,
  { claim, composition, workspace }: Setting,
  origin: Omit<Origin, 'pack' | 'defaults'>,
  report: Collector,
): Capability {
  const { id, mount, definition } = member;
  const { manifest, source } = definition.declaration;
  const { callerSide, defaultOrigins } = resolveCallerSide(member, report);
  const modes = manifest.outputModes ?? [
    manifest.outputSchema || composition?.outputSchema ? 'json' : 'text',
  ];
  const sideEffects = composition?.sideEffects ?? manifest.sideEffects ?? 'unknown';
  const { kind } = definition.target;
  const usesEnvironment =
    kind === 'process' ||
    kind === 'flow' ||
    callerSide.parameters.some(({ defaultFrom }) => defaultFrom);
  const envFiles = usesEnvironment ? [workspace.envFile ?? [], manifest.envFile ?? []].flat() : [];
  const platforms = Object.entries(definition.variants ?? {}).map(
    ([platform, variant]): [string, Variant | null] => {
      if (!variant) return [platform, null];
      const { parameters, sendsNothingFor } = resolveCallerSide(
        { ...member, definition: variant },
        report,
      ).callerSide;
      return [
        platform,
        {
          executionTarget: variant.executionTarget,
          parameters: withBareWords(
            parameters.filter(
              ({ name }) => !manifest.platforms?.[platform as Platform]?.without?.includes(name),
            ),
            composition?.variants.get(variant),
          ),
          sendsNothingFor,
          flow: composition?.variants.get(variant),
        },
      ];
    },
  );
  return {
    id,
    scope: scopeOf(id),
    toolspace: toolspaceOf(id),
    ...claim,
    summary: manifest.summary?.trim() ?? '',
    adapterType: kind === 'process' ? 'cli' : kind === 'flow' ? 'flow' : 'internal',
    executionTarget: definition.executionTarget,
    flow: composition?.flow,
    platforms: platforms.length > 0 ? Object.fromEntries(platforms) : undefined,
    envFiles: envFiles.length > 0 ? envFiles : undefined,
    service: withoutExtensions(manifest.service) as Capability['service'],
    background: manifest.background || undefined,
    private: manifest.private || undefined,
    sideEffects,
    ...sandboxFields(definition.declaration, sideEffects, workspace),
    lifecycleState: manifest.lifecycleState ?? 'draft',
    ...callerSide,
    parameters: withBareWords(callerSide.parameters, composition?.flow),
    policies: Object.keys(origin.policies) as Policy[],
    prompt: manifest.prompt,
    outputModes: modes,
    outputSchema: composition?.outputSchema ?? definition.output?.schema,
    successExitCodes: manifest.successExitCodes ?? [0],
    timeoutMs: manifest.timeoutMs,
    provider: manifest.provider,
    owner: manifest.owner,
    recommendedFor: (mount ? undefined : manifest.recommendedFor) ?? [],
    examples: (mount ? undefined : manifest.examples) ?? [],
    deprecation: withoutExtensions(manifest.deprecation) as Capability['deprecation'],
    importedFrom: withoutExtensions(
      manifest.importedFrom && omit(manifest.importedFrom, ['parameters']),
    ) as Capability['importedFrom'],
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
      // What a mount says beats the caller's environment.
      const isMounts = Object.hasOwn({ ...mount?.defaults, ...fixed }, parameter.name);
      const settled = isMounts ? { ...parameter, defaultFrom: undefined } : parameter;
      return isTaken && parameter.access === 'caller' ? { ...settled, access: 'fixed' } : settled;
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
        optional: parameters.filter(({ defaultFrom }) => defaultFrom).map(({ name }) => name),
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
