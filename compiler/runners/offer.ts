// What an import offers of a task's parameters.

import type { ImportedFrom } from './reader';
import { type Call, type Task, type TaskParameter, withheldAs } from './reader';

export function isPositional({ delivery }: TaskParameter): boolean {
  return delivery.position !== undefined || delivery.rest === true;
}

/** How `importedFrom.parameters` names it. */
export function spellingOf({ name, delivery }: TaskParameter): string {
  return delivery.flag ?? name;
}

/** What `importedFrom.parameters` holds for it. A default that the entry has to send follows a `=`. */
export function recordFor(parameter: TaskParameter): string {
  return spellingOf(parameter) + (parameter.sendsFallback ? `=${parameter.fallback}` : '');
}

/** By spelling, with the default that was copied. Undefined for an entry of the first release. */
export type Recorded = Map<string, string | undefined> | undefined;

export function recordedIn({ parameters }: ImportedFrom): Recorded {
  return (
    parameters &&
    new Map(parameters.map((one) => one.split(/=(.*)/s) as [string, string | undefined]))
  );
}

/** Those of every platform, the general ones first. */
export function allParameters({ parameters, platforms = {} }: Call): TaskParameter[][] {
  return [parameters, ...Object.values(platforms).filter((list) => list !== null)].map(withoutGaps);
}

/** A later word would take the place of one that is withheld. */
export function withoutGaps(parameters: TaskParameter[]): TaskParameter[] {
  const gap = parameters.findIndex((one) => one.withheld && isPositional(one));
  return parameters.map((one, index) =>
    gap !== -1 && index > gap && isPositional(one) && !one.withheld
      ? withheldAs('code', `it comes after \`${parameters[gap]?.name}\``, one)
      : one,
  );
}

/** Why a task that needs a withheld value cannot be called. A variable may still come from the environment. */
export function reasonNotToOffer(task: Task): string | undefined {
  const needed = allParameters(task.call())
    .flat()
    .find((one) => one.withheld && one.isRequired && !one.delivery.env);
  return needed && `it needs \`${needed.name}\`, and ${needed.withheld?.reason}`;
}
