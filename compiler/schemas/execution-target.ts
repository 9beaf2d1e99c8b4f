import type { JsonObject } from '../../runtime/base/api';
import { choice, fileName, list, matching, record, text } from './parts';

const ROOTS = ['workspace', 'framework', 'pack'];

export function variableName(description?: string): JsonObject {
  return matching(
    '^[^=\\s]+$',
    'must be the name of a variable, without `=` or spaces',
    description,
  );
}

export const executionTarget = record('What runs: a `command`, a `target` file or a `handler`.', {
  command: fileName('One program, found on PATH. No shell splits it.'),
  target: record(
    'A file to run.',
    {
      path: fileName('The file, relative to its root.'),
      relativeTo: choice(
        ROOTS,
        "The root: the project (default), axf's package, or the declaring pack.",
      ),
      fromEnv: variableName('A variable that holds the root.'),
      fallbackRoot: fileName('The root when that variable is unset or empty.'),
      fallbackRelativeTo: choice(ROOTS, 'What `fallbackRoot` is relative to.'),
    },
    ['path'],
  ),
  launcher: record(
    'The program that runs the target file.',
    {
      command: fileName('The program, found on PATH.'),
      args: list({ type: 'string' }, 'Words before the path of the target.'),
    },
    ['command'],
  ),
  args: list(
    {
      anyOf: [
        { type: 'string' },
        record(
          "Places one of the call's arguments here.",
          { arg: text('The name of the argument.') },
          ['arg'],
        ),
      ],
    },
    "Words that are always sent. The call's arguments follow, unless placed here.",
  ),
  cwd: {
    description: 'The working directory: absolute, or under the execution root.',
    anyOf: [
      { type: 'string', minLength: 1 },
      record(
        'A directory under a named root.',
        {
          path: fileName('The directory.'),
          relativeTo: choice(
            ['workspace', 'process'],
            "The execution root (default), or the caller's directory.",
          ),
        },
        ['path'],
      ),
    ],
  },
  env: {
    description: 'Variables for the child. They beat inherited ones.',
    type: 'object',
    propertyNames: variableName(),
    additionalProperties: { type: 'string' },
  },
  passEnv: list(
    variableName(),
    'The only variables to inherit, beside what a process needs. `*` is a wildcard.',
  ),
  handler: text('A built-in handler, or with `module` the name of an exported function.'),
  module: fileName('The JavaScript module that exports the handler, relative to the project root.'),
});
