import type { SideEffects } from '../../../runtime/base/api';
import {
  type Capability,
  LIFECYCLE_STATES,
  SCOPES,
  SIDE_EFFECTS,
  sideEffectsAbove,
} from '../../../runtime/catalog/capability';
import type { OptionSpec, Options } from '../call-syntax/options';

interface Filter extends OptionSpec {
  matches(capability: Capability, value: string): boolean;
}

/** The options that narrow a list. */
export const FILTERS: Record<string, Filter> = {
  scope: {
    value: 'SCOPE',
    choices: SCOPES,
    help: 'Only this scope',
    matches: ({ scope }, value) => scope === value,
  },
  toolspace: {
    value: 'NAME',
    help: 'Only this toolspace',
    matches: ({ toolspace }, value) => toolspace === value,
  },
  lifecycle: {
    value: 'STATE',
    choices: LIFECYCLE_STATES,
    help: 'Only this lifecycle state',
    matches: ({ lifecycleState }, value) => lifecycleState === value,
  },
  'side-effects': {
    value: 'LEVEL',
    choices: SIDE_EFFECTS,
    help: 'Only this level',
    matches: ({ sideEffects }, value) => sideEffects === value,
  },
  'max-side-effects': {
    value: 'LEVEL',
    choices: SIDE_EFFECTS,
    help: 'Nothing above this level',
    matches: ({ sideEffects }, value) => !sideEffectsAbove(sideEffects, value as SideEffects),
  },
  intent: {
    value: 'INTENT',
    help: 'Only what is recommended for this, such as validation',
    matches: ({ recommendedFor }, value) => recommendedFor.includes(value),
  },
};

/** Every filter that was given must hold; one that was repeated holds for any of its values. */
export function passesFilters(capability: Capability, options: Options): boolean {
  for (const [name, values] of options) {
    const filter = FILTERS[name];
    if (filter && !values.some((value) => filter.matches(capability, value))) return false;
  }
  return true;
}
