import { Script } from 'node:vm';
import type { ErrorObject } from 'ajv';
import { isMultipleOf } from './multiple-of';

/** Says whether a `workspace-path` value stays inside the execution root. */
export type PathCheck = (path: string) => boolean;

/** Returns Ajv's errors, none for a valid value, or `slow` when a pattern would not finish. */
export type Validate = (value: unknown, isConfined?: PathCheck) => ErrorObject[] | 'slow';

type AjvFunction = ((value: unknown) => boolean) & { errors: ErrorObject[] };

export const PATTERN_TIME_LIMIT_MS = 1000;
const MOST_CACHED = 2000;
const cache = new Map<string, Validate>();

/** Real schemas hold patterns such as `\_` that only parse without the Unicode flag. */
export function toRegExp(pattern: string): RegExp {
  try {
    return new RegExp(pattern, 'u');
  } catch {
    return new RegExp(pattern);
  }
}

/** Evaluates a compiled validator, handing it the helpers that it would otherwise import. */
export function loadValidator(code: string): Validate {
  let validate = cache.get(code);
  if (!validate) {
    if (cache.size >= MOST_CACHED) cache.clear();
    validate = evaluate(code);
    cache.set(code, validate);
  }
  return validate;
}

function evaluate(code: string): Validate {
  let checkPath: PathCheck | undefined;
  let usesPatterns = false;
  const helpers = {
    regExp(pattern: string): RegExp {
      usesPatterns = true;
      return toRegExp(pattern);
    },
    ucs2length: (text: string): number => [...text].length,
    isMultipleOf,
    get equal(): unknown {
      return require('ajv/dist/runtime/equal').default;
    },
    get formats(): unknown {
      usesPatterns = true;
      const { formats } = require('./formats') as typeof import('./formats');
      return { ...formats, 'workspace-path': (path: string): boolean => checkPath?.(path) ?? true };
    },
  };
  const module = {} as { exports: AjvFunction };
  new Script(`(function (module, helpers) {${code}\n})`).runInThisContext()(module, helpers);
  const check = module.exports;
  return (value, isConfined) => {
    checkPath = isConfined;
    const valid = usesPatterns ? withinTimeLimit(() => check(value)) : check(value);
    if (valid === 'slow') return valid;
    return valid ? [] : check.errors;
  };
}

const TIMED_WORK = Symbol.for('axf.timedWork');
let timedScript: Script | undefined;

/** Only a script's timeout can interrupt a regular expression that backtracks. */
function withinTimeLimit(work: () => boolean): boolean | 'slow' {
  timedScript ??= new Script("globalThis[Symbol.for('axf.timedWork')]()");
  Reflect.set(globalThis, TIMED_WORK, work);
  try {
    return timedScript.runInThisContext({ timeout: PATTERN_TIME_LIMIT_MS });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return 'slow';
    throw error;
  } finally {
    Reflect.deleteProperty(globalThis, TIMED_WORK);
  }
}
