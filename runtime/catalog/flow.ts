// A flow as the build leaves it: names resolved, wiring checked, inline commands compiled.
import type { Json, SideEffects } from '../base/api';
import { fingerprint } from '../base/fingerprint';
import type { Capability, Policy } from './capability';

/** What runs around a capability, or in place of its target. */
export interface Flow {
  /** The call is skipped when this path exists under its working folder. */
  unlessExists?: string;
  skipping?: Skipping;
  needs: Step[];
  /** Absent when the capability has a target of its own. */
  steps?: Step[];
  finally: Step[];
  /** What the build went by for each capability that a step calls. */
  callees: Record<string, CalleeFacts>;
}

/** From `inputs` and `outputs`. A glob may still hold `{root}` and `{exe}`. */
export interface Skipping {
  inputs: string[];
  env: string[];
  outputs: string[];
}

export type Step = CallStep | InlineStep | GroupStep;

interface Leaf {
  args: Record<string, StepValue>;
  /** The name of its `data`. */
  as?: string;
  allowFailure?: true;
}

export interface CallStep extends Leaf {
  call: string;
}

/** A command that is written in the flow, and runs at the flow's level. */
export interface InlineStep extends Leaf {
  inline: Pick<Capability, 'executionTarget' | 'parameters' | 'sendsNothingFor'>;
  /** Counts the flow's inline steps from 1. */
  number: number;
}

export interface GroupStep {
  /** A list of lines makes a sequence. */
  group: 'parallel' | 'sequence';
  steps: Step[];
  allowFailure?: true;
}

/** An argument of a step, with the places where values of the run go. */
export type StepValue =
  | { literal: Json }
  | { reference: Reference }
  | { text: (string | Reference)[] }
  | { items: StepValue[] }
  | { fields: Record<string, StepValue> };

export interface Reference {
  from: 'argument' | 'output' | 'host';
  /** The name, and then the keys inside its value. */
  keys: string[];
  /** A `workspace-path`, or a list of them, to be named again from the step's own folder. */
  isPath?: true;
}

/** All of a callee that a flow's own level, policies and types follow from. */
export interface CalleeFacts {
  sideEffects: SideEffects;
  policies: Policy[];
  path: string | null;
  /** A fingerprint of its output modes and schema. */
  output: string;
}

export function calleeFacts({
  sideEffects,
  policies,
  path,
  outputModes,
  outputSchema,
}: Capability): CalleeFacts {
  return {
    sideEffects,
    policies,
    path,
    output: fingerprint(JSON.stringify([outputModes, outputSchema])),
  };
}

/** The calls and inline commands among `steps`, at any depth, in the order of writing. */
export function leavesOf(steps: readonly Step[]): (CallStep | InlineStep)[] {
  return steps.flatMap((step) => ('group' in step ? leavesOf(step.steps) : step));
}

export function allSteps({ needs, steps = [], finally: last }: Flow): Step[] {
  return [...needs, ...steps, ...last];
}

/** An inline step as a capability of its own. The flow has been approved, and has checked its values. */
export function inlineCapability(flow: Capability, { inline, number }: InlineStep): Capability {
  const { scope, sideEffects, writes, sandbox, envFiles, origin } = flow;
  return {
    ...{ id: `${flow.id}#${number}`, path: flow.path && `${flow.path}#${number}`, summary: '' },
    ...{ scope, sideEffects, writes, sandbox, envFiles, origin, ...inline },
    adapterType: 'cli',
    lifecycleState: 'active',
    argsSchema: {},
    defaults: {},
    fixed: {},
    policies: [],
    outputModes: ['text'],
    successExitCodes: flow.successExitCodes,
    recommendedFor: [],
    examples: [],
  };
}

/** A capability, followed by each of its inline steps as one. */
export function withInlineSteps(capability: Capability): Capability[] {
  const leaves = capability.flow ? leavesOf(allSteps(capability.flow)) : [];
  return [
    capability,
    ...leaves.flatMap((step) => ('inline' in step ? inlineCapability(capability, step) : [])),
  ];
}
