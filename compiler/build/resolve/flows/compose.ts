// What a capability takes on from the capabilities that it starts: a flow is never safer than its parts.
import type { JsonObject, SideEffects } from '../../../../runtime/base/api';
import {
  type Capability,
  isReleased,
  type Policy,
  sideEffectsAbove,
} from '../../../../runtime/catalog/capability';
import { allSteps, calleeFacts, type Flow, leavesOf } from '../../../../runtime/catalog/flow';
import { isConfined, isReading } from '../../../../runtime/catalog/sandbox-demand';
import type { Collector } from '../../../diagnostics/collector';
import { below, keyOf, type Place } from '../../../diagnostics/place';
import { isFlow } from '../../load/declarations';
import type { Definition } from '../definition';
import { placeOfArgument } from '../parameters';
import { reporting } from '../short/mistake';
import { withVars } from '../short/names';
import { schemaOfOutputs } from './outputs';
import { checkMayBeSkipped, skippingOf } from './skipping';
import { type FindCallee, StepCompiler, type WrittenStep } from './steps';

/** The part of a capability that depends on the others in the catalog. */
export interface Composition {
  flow: Flow;
  sideEffects: SideEffects;
  policies: Policy[];
  /** Of a flow's `data`; absent for a capability with a target of its own. */
  outputSchema?: JsonObject;
  /** The flows of the platforms that differ. */
  variants: Map<Definition, Flow>;
}

const INHERITED: Policy[] = ['require_confirmation', 'require_workspace_binding'];

export function isComposed({ declaration: { manifest } }: Definition): boolean {
  return (
    isFlow(manifest) ||
    Boolean(manifest.needs ?? manifest.finally ?? manifest.unless ?? manifest.inputs)
  );
}

export function compose(definition: Definition, find: FindCallee, report: Collector): Composition {
  const { manifest, at } = definition.declaration;
  const callees = new Map<string, { capability: Capability; place: Place }>();
  const findCallee: FindCallee = (name, place) => {
    const entry = find(name, place);
    if (entry && !callees.has(entry.capability.id))
      callees.set(entry.capability.id, { capability: entry.capability, place });
    return entry;
  };
  const errorsBefore = report.errorCount;
  const { flow, outputSchema } = compileFlow(definition, findCallee, report);
  const others = Object.values(definition.variants ?? {}).filter((variant) => variant !== null);
  const variants = new Map(
    others.map((variant) => [variant, compileFlow(variant, findCallee, report).flow]),
  );
  const flows = [flow, ...variants.values()];
  const facts = Object.fromEntries(
    [...callees].map(([id, { capability }]) => [id, calleeFacts(capability)]),
  );
  for (const one of flows) one.callees = facts;
  if (isFlow(manifest) && report.errorCount === errorsBefore)
    checkArgumentsAreUsed(definition, flows, report);

  let highest: SideEffects = 'none';
  for (const [id, { capability, place }] of callees) {
    const { sideEffects, lifecycleState } = capability;
    if (sideEffectsAbove(sideEffects, highest)) highest = sideEffects;
    if (manifest.sideEffects && sideEffectsAbove(sideEffects, manifest.sideEffects))
      report.add(
        'unsafe-flow',
        at('sideEffects'),
        `\`${manifest.id}\` says \`${manifest.sideEffects}\`, but starts \`${id}\`, which has \`${sideEffects}\``,
        {
          help: `write "sideEffects": "${sideEffects}"${isReading(manifest.sideEffects) && !isFlow(manifest) ? ', and "writes": [] to keep its own command confined' : ''}`,
          related: { place, message: 'it is started here' },
        },
      );
    if (capability.sandbox === false && manifest.policies?.includes('require_sandbox'))
      report.add(
        'invalid-sandbox',
        place,
        `\`${id}\` has "sandbox": false, and the policy require_sandbox covers it`,
      );
    if (isFlow(manifest) && manifest.writes && !isConfined(capability, {}))
      report.add(
        'unconfined-step',
        place,
        `\`writes\` holds only the flow's own commands, and \`${id}\` has none`,
      );
    if (
      isReleased({ lifecycleState: manifest.lifecycleState ?? 'draft' }) &&
      !isReleased(capability)
    )
      report.add(
        'unsafe-flow',
        place,
        `\`${manifest.id}\` is ${manifest.lifecycleState}, so it cannot start \`${id}\`, which is ${lifecycleState}`,
        {
          help: `promote that first: axf promote ${id} --to active`,
        },
      );
  }
  const hasInline = flows.some((one) => leavesOf(allSteps(one)).some((step) => 'inline' in step));
  if (hasInline && !manifest.sideEffects && !definition.declaration.unusable.has('sideEffects'))
    report.add(
      'missing-key',
      at('sideEffects'),
      '`sideEffects` is required, since the flow has a command of its own',
      {
        help: 'add `sideEffects`: none, read, write or destructive',
      },
    );
  const sideEffects = manifest.sideEffects ?? highest;
  if (
    sideEffects === 'unknown' &&
    !manifest.sideEffects &&
    (manifest.lifecycleState ?? 'draft') === 'reviewed'
  )
    report.add(
      'unknown-side-effects',
      at('lifecycleState'),
      `\`${manifest.id}\` is reviewed, so the side effects of its steps must be known`,
    );
  checkMayBeSkipped(definition.declaration, sideEffects, report);
  const policies = INHERITED.filter((policy) =>
    [...callees.values()].some(({ capability }) => capability.policies.includes(policy)),
  );
  return { flow, sideEffects, policies, outputSchema, variants };
}

function compileFlow(
  { declaration, names }: Definition,
  findCallee: FindCallee,
  report: Collector,
): Pick<Composition, 'flow' | 'outputSchema'> {
  const { manifest, at } = declaration;
  // Without its arguments, every placeholder would be reported as unknown.
  if (!names) return { flow: { needs: [], finally: [], callees: {} } };
  const compiler = new StepCompiler(declaration, names, findCallee, report);
  const list = (key: 'needs' | 'steps' | 'finally'): Flow['needs'] =>
    compiler.list((manifest[key] ?? []) as WrittenStep[], below(at, key));
  const needs = list('needs');
  const lines = Array.isArray(manifest.run) ? compiler.step({ run: manifest.run }, at) : undefined;
  const steps =
    lines && 'group' in lines ? lines.steps : isFlow(manifest) ? list('steps') : undefined;
  const { unless } = manifest;
  const unlessExists =
    unless &&
    reporting(report, 'invalid-placeholder', at('unless', 'exists'), () =>
      withVars(unless.exists, names, '`unless`'),
    );
  const flow: Flow = {
    unlessExists,
    skipping: skippingOf(declaration, names, report),
    needs,
    steps,
    finally: list('finally'),
    callees: {},
  };
  return { flow, outputSchema: steps && schemaOfOutputs(compiler.outputs) };
}

/** A flow sends an argument only where a step names it, and a value must arrive. */
function checkArgumentsAreUsed(
  { declaration, signature }: Definition,
  flows: Flow[],
  report: Collector,
): void {
  const text = JSON.stringify(flows);
  for (const { name } of signature?.parameters ?? []) {
    if (!text.includes(`"from":"argument","keys":[${JSON.stringify(name)}]`))
      report.add(
        'unused-argument',
        keyOf(placeOfArgument(declaration, name)),
        `no step uses \`${name}\`, so its value would go nowhere`,
        {
          help: `write {${name}} in a step's \`run\`, \`args\` or \`env\`, or remove it`,
        },
      );
  }
}
