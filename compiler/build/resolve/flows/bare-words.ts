import type { Parameter } from '../../../../runtime/catalog/capability';
import { type Flow, leavesOf } from '../../../../runtime/catalog/flow';
import { bareWordParameters } from '../../../../runtime/plan/argv';

/** A flow takes a bare word where one of its own lines would, so a second line in `run` changes no call. */
export function withBareWords(parameters: Parameter[], flow: Flow | undefined): Parameter[] {
  const inLines = leavesOf(flow?.steps ?? []).flatMap((step) =>
    'inline' in step && !step.inline.executionTarget.isScript
      ? bareWordParameters(step.inline)
      : [],
  );
  const names = [...new Set(inLines.map(({ name }) => name))].filter((name) =>
    parameters.some((one) => one.name === name && one.delivery.as === 'flag'),
  );
  return parameters.map((parameter) => {
    const position = names.indexOf(parameter.name);
    return position === -1 ? parameter : { ...parameter, delivery: { as: 'placed', position } };
  });
}
