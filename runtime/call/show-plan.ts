import type { CallPlan } from '../base/api';
import { errorFrom } from '../base/errors';
import type { PreparedCall } from './prepare';

/** What would start, with secrets masked; null for a handler. It need not be installed yet. */
export function shownPlan({ work, context: { mask } }: PreparedCall): CallPlan | null {
  if (work.kind !== 'process') return null;
  const { plan, argv, argumentEnv, stdin } = work.launch;
  const noTarget = plan.problems?.find(({ code }) => code === 'target_not_found');
  if (noTarget && plan.targetPath === null) throw errorFrom(noTarget);
  const variables = Object.entries(argumentEnv).flatMap(([name, value]) =>
    value === undefined ? [] : [[name, mask.text(value)]],
  );
  return {
    ...plan,
    argv: argv.map((word, index) => (index < plan.argsPrefix.length ? word : mask.text(word))),
    ...(variables.length > 0 && { env: Object.fromEntries(variables) }),
    ...(stdin !== undefined && { stdin: mask.text(stdin) }),
  };
}
