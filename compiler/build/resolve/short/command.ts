// `run`, `script`, `env` and `cwd` as an execution target, for a capability or for an inline step.
import type { Delivery, ExecutionTarget } from '../../../../runtime/catalog/capability';
import type { Collector } from '../../../diagnostics/collector';
import type { Locator } from '../../../diagnostics/place';
import { checkText } from '../target';
import { reporting } from './mistake';
import { finishTarget, type Names, partsOf, piecesIn, withVars } from './names';
import { compileRunLine } from './run-words';
import { compileScript } from './script';

export interface ShortFields {
  run?: string;
  script?: string | string[];
  env?: Record<string, string>;
  cwd?: ExecutionTarget['cwd'];
}

export interface CompiledCommand {
  executionTarget: ExecutionTarget;
  /** For the arguments that these fields send in a way of their own. */
  deliveries: Map<string, Delivery>;
}

/** `long` is what `executionTarget` says beside them. Undefined after a mistake, which is reported. */
export function compileCommand(
  fields: ShortFields,
  long: ExecutionTarget,
  names: Names,
  at: Locator,
  isInline: boolean,
  report: Collector,
): CompiledCommand | undefined {
  const { run, script, cwd } = fields;
  const errorsBefore = report.errorCount;
  checkText({ ...fields, vars: names.vars }, [], at, report);
  if (report.errorCount > errorsBefore) return undefined;
  const target = { ...long };
  const deliveries = new Map<string, Delivery>();
  const env: Record<string, string> = {};

  for (const [variable, text] of Object.entries(fields.env ?? {})) {
    reporting(report, 'invalid-placeholder', at('env', variable), () => {
      const [only, ...more] = partsOf(piecesIn(text), names);
      if (typeof only === 'object' && more.length === 0 && !deliveries.has(only.name))
        deliveries.set(only.name, { as: 'env', variable });
      else env[variable] = withVars(text, names, 'a longer variable');
    });
  }
  if (cwd !== undefined) {
    reporting(report, 'invalid-placeholder', at('cwd'), () => {
      target.cwd =
        typeof cwd === 'string'
          ? withVars(cwd, names, '`cwd`')
          : { ...cwd, path: withVars(cwd.path, names, '`cwd`') };
    });
  }

  const unnamed = (named: ReadonlySet<string>): string[] =>
    isInline
      ? []
      : [...names.slots].flatMap(([name, { entry, secretVariable }]) => {
          const isWord =
            entry === undefined
              ? !secretVariable
              : typeof entry === 'string' ||
                entry.with !== undefined ||
                !(entry.env || entry.stdin || entry.rest || entry.afterDoubleDash);
          return isWord && !named.has(name) && !deliveries.has(name) ? name : [];
        });
  const words =
    run !== undefined
      ? reporting(report, 'invalid-run', at('run'), () => compileRunLine(run, names, unnamed))
      : script &&
        reporting(report, 'invalid-script', at('script'), () =>
          compileScript(script, names, isInline),
        );
  if (words) {
    Object.assign(
      target,
      { command: words.command },
      words.args.length > 0 && { args: words.args },
      run === undefined && { isScript: true },
    );
    for (const [name, delivery] of words.deliveries) {
      if (!deliveries.has(name)) deliveries.set(name, delivery);
      else if (run !== undefined)
        report.add(
          'invalid-run',
          at('run'),
          `\`${name}\` is sent by this line, and also as a variable`,
          { help: 'remove one of the two' },
        );
    }
  }
  const allEnv = { ...(words && 'env' in words && (words.env as object)), ...long.env, ...env };
  if (Object.keys(allEnv).length > 0) target.env = allEnv;
  return report.errorCount > errorsBefore
    ? undefined
    : { executionTarget: finishTarget(target), deliveries };
}
