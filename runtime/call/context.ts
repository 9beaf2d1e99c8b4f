import type { SideEffects } from '../base/api';
import type { Environment, Host } from '../base/host';
import { overlay, variable } from '../plan/environment';
import { Mask } from './mask';
import { CEILING_VARIABLE, lowestCeiling } from './permissions';

/** What holds for a whole call, from its first check to its result. */
export interface CallContext {
  /** The machine, with the project root and the execution root. */
  host: Host;
  /** The highest side effects that may run. */
  ceiling: SideEffects | undefined;
  /** Aborting it stops the call. */
  signal: AbortSignal | undefined;
  /** The secrets known so far, which nothing that axf reports may show. */
  mask: Mask;
}

/** The lowest of `ceilings` and of the one in the environment holds. */
export function createContext(
  host: Host,
  ceilings: readonly unknown[] = [],
  signal?: AbortSignal,
): CallContext {
  const ceiling = lowestCeiling([
    ...ceilings,
    variable(host, host.env, CEILING_VARIABLE) || undefined,
  ]);
  return { host, ceiling, signal, mask: new Mask() };
}

/** Writes into `env` what another process must know to keep to this context. */
export function passOn({ host, ceiling }: CallContext, env: Environment): void {
  if (ceiling === undefined) return;
  const declared = variable(host, env, CEILING_VARIABLE) || undefined;
  overlay(host, env, { [CEILING_VARIABLE]: lowestCeiling([ceiling, declared]) });
}
