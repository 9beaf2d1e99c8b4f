// The short keys of a manifest, and its steps.
import type { JsonObject } from '../../runtime/base/api';
import { PLATFORMS } from '../../runtime/catalog/capability';
import { executionTarget, variableName } from './execution-target';
import { fileName, list, matching, record, ref } from './parts';

const line = matching('\\S', 'must not be empty');
const oneOrMore = (description: string, item: JsonObject, listed = item): JsonObject => ({
  description,
  anyOf: [item, { type: 'array', items: listed, minItems: 1 }],
});

const COMMAND: JsonObject = {
  run: oneOrMore(
    'One command line, with {placeholders} and [groups]. No shell runs it. A list is that many steps.',
    line,
  ),
  script: oneOrMore('Lines for bash, with -euo pipefail. Arguments arrive as $ARG_NAME.', line, {
    type: 'string',
  }),
  env: {
    description:
      'Variables for the command, which may hold {vars}, or one {argument} alone. They merge with `shared`.',
    type: 'object',
    propertyNames: variableName(),
    additionalProperties: { type: 'string' },
  },
  cwd: (executionTarget.properties as JsonObject).cwd as JsonObject,
};

export const vars: JsonObject = {
  description: 'Words that the build puts in for {name}. {root} and {exe} are built in.',
  type: 'object',
  additionalProperties: {
    anyOf: [{ type: 'string' }, { type: 'array', items: { type: 'string' } }],
  },
};

export const envFile = oneOrMore(
  'Env files under the execution root, read at each call. A later one wins, and the inherited environment wins over all.',
  matching(
    '^(?![/~\\s]|[A-Za-z]:|(.*/)?\\.\\.(/|$))[^\\\\]*[^\\\\\\s]$',
    'must be a file under the execution root, written with `/`',
  ),
);

export const MOST_GLOBS = 1000;
const glob = matching(
  '^!?(?![/~\\s!]|[A-Za-z]:)[^\\0]*[^\\s\\0]$',
  'must be a glob that counts from the working directory, such as `src/**`',
);

const STEP_LISTS = [['build', 'test']];
const steps = (description: string): JsonObject => ({
  ...list(ref('step'), description),
  minItems: 1,
  examples: STEP_LISTS,
});

export const step: JsonObject = {
  examples: ['build', { parallel: ['lint', 'test'] }],
  anyOf: [
    { ...line, description: 'The short path or ID of a capability.' },
    record('One of `call`, `run`, `script` and `parallel`.', {
      call: { ...line, description: 'The short path or ID of a capability.' },
      args: {
        description: "Its arguments, which may hold the flow's own and earlier outputs as {name}.",
        type: 'object',
      },
      as: matching(
        '^(?!__proto__$)[A-Za-z_][\\w-]*$',
        'must be a name, such as `head`',
        "Names its `data`, for later steps and for the flow's own.",
      ),
      ...COMMAND,
      parallel: steps('Steps that run at once.'),
      allowFailure: { description: 'The flow goes on when this fails.', type: 'boolean' },
    }),
  ],
};

const variant = {
  description: 'What replaces the target on this platform; null where it is not supported.',
  anyOf: [
    record('Keys that replace those of the manifest.', {
      ...COMMAND,
      executionTarget,
      without: list({ type: 'string' }, 'Optional arguments that are refused on this platform.'),
    }),
    { type: 'null' },
  ],
};

export const SHORT_FIELDS: JsonObject = {
  args: {
    description:
      'A short `argsSchema`. A key that ends in ? is optional. A value is "TYPE [= default] [# description]", or a JSON Schema.',
    type: 'object',
    additionalProperties: { anyOf: [{ type: 'string' }, { ...ref('jsonSchema'), type: 'object' }] },
  },
  ...COMMAND,
  vars,
  envFile,
  platforms: record(
    'What differs from host to host.',
    Object.fromEntries(PLATFORMS.map((name) => [name, variant])),
  ),
  private: { description: 'Only a step or a need can call it.', type: 'boolean' },
  unless: {
    ...record(
      'Skips the call.',
      { exists: fileName('When this path exists, under its working directory.') },
      ['exists'],
    ),
    examples: [{ exists: '.env' }],
  },
  inputs: {
    ...list(
      { anyOf: [glob, record('A variable that it reads.', { env: variableName() }, ['env'])] },
      'Globs of the files that it reads, under its working directory; `!` excludes. It is skipped while these are unchanged.',
    ),
    minItems: 1,
    maxItems: MOST_GLOBS,
    examples: [['src/**']],
  },
  outputs: {
    ...list(
      glob,
      'Globs of the files that it makes. It is skipped only while they are as it left them.',
    ),
    maxItems: MOST_GLOBS,
    examples: [['dist/**']],
  },
  steps: steps('What it runs, in order, in place of a target.'),
  needs: {
    ...list(ref('step'), 'Steps that come first. One that has already run is not run again.'),
    examples: STEP_LISTS,
  },
  finally: {
    ...list(ref('step'), 'Steps that run last, after success, failure or a first interrupt.'),
    examples: [['clean']],
  },
};
