import type { JsonObject } from '../../runtime/base/api';
import {
  LIFECYCLE_STATES,
  MAX_TIMEOUT_MS,
  OUTPUT_MODES,
  POLICIES,
  SCOPES,
  SIDE_EFFECTS,
} from '../../runtime/catalog/capability';
import { executionTarget, variableName } from './execution-target';
import { jsonSchema } from './json-schema';
import {
  choice,
  dottedName,
  fileSchema,
  kebabWord,
  list,
  matching,
  record,
  ref,
  text,
} from './parts';
import { SANDBOX_FIELDS } from './sandbox';
import { JOB_FIELDS } from './service';
import { SHORT_FIELDS, step, vars } from './short-form';

function flag(description?: string): JsonObject {
  return matching(
    '^[-+/]\\S*$',
    'must be one word that starts with `-`, such as `--name`',
    description,
  );
}

function onlyTrue(description: string): JsonObject {
  return { description, type: 'boolean', const: true };
}

export function policies(description: string): JsonObject {
  return list({ type: 'string', enum: [...POLICIES] }, description);
}

const argMapEntry = record('How one argument reaches the child.', {
  flag: flag('The flag that carries it.'),
  style: choice(
    ['separate', 'joined', 'pairs'],
    '`--flag value` (default), `--flag=value`, or `--flag key=value` for each key.',
  ),
  falseFlag: {
    description: 'What `false` sends; null for nothing.',
    anyOf: [flag(), { type: 'null' }],
  },
  position: {
    description: 'Sends it as a positional word, in this order.',
    type: 'integer',
    minimum: 0,
  },
  afterDoubleDash: { description: 'Sends the positional word after `--`.', type: 'boolean' },
  allowDash: { description: 'Lets the value start with `-`.', type: 'boolean' },
  rest: onlyTrue('Takes the words after `--`, and sends them last and unchecked.'),
  env: variableName('Sends it as this environment variable.'),
  with: list({ type: 'string' }, 'Fixed words that are sent whenever `env` is.'),
  stdin: onlyTrue('Sends it on standard input.'),
});

function schemaField(description: string): JsonObject {
  return { ...ref('jsonSchema', description), type: 'object' };
}

/** Every field but `id`, which a module works out for its entries. */
const FIELDS: JsonObject = {
  summary: matching('\\S', 'must not be empty', 'What it does, in one line.'),
  adapterType: choice(['cli', 'internal', 'flow'], 'Follows from what it runs when absent.'),
  ...SHORT_FIELDS,
  executionTarget,
  sideEffects: choice(
    SIDE_EFFECTS,
    'The most that it changes. For an agent, `none` and `read` are enforced.',
  ),
  ...SANDBOX_FIELDS,
  lifecycleState: choice(LIFECYCLE_STATES, 'Its declared review state; `draft` by default.'),
  argsSchema: schemaField('A JSON Schema of the arguments, with an object at the root.'),
  argMap: {
    description: 'How arguments reach the child, where `--kebab-name value` will not do.',
    type: 'object',
    additionalProperties: { anyOf: [flag(), argMapEntry] },
  },
  outputModes: {
    ...list(
      { type: 'string', enum: [...OUTPUT_MODES] },
      'What stdout may be. bytes, lines and jsonl each stand alone.',
    ),
    minItems: 1,
    uniqueItems: true,
  },
  outputSchema: schemaField(
    'A JSON Schema that types the result and checks every captured run. For jsonl, of each line.',
  ),
  successExitCodes: {
    ...list({ type: 'integer', minimum: 0 }, 'Exit codes that mean success; [0] by default.'),
    minItems: 1,
  },
  timeoutMs: {
    description: 'Ends the run after this long.',
    type: 'integer',
    minimum: 1,
    maximum: MAX_TIMEOUT_MS,
  },
  ...JOB_FIELDS,
  defaults: { description: 'Argument values that callers can override.', type: 'object' },
  policies: policies('Checks made before anything is launched.'),
  prompt: {
    ...text('Shown to whoever is asked to approve a call. It implies `require_confirmation`.'),
    maxLength: 10_000,
  },
  scope: choice(SCOPES, "The ID's first part."),
  provider: text('A label for the tool behind it.'),
  owner: text('Who answers for it.'),
  recommendedFor: list(
    kebabWord(),
    'Workflow intents: session-start, validation, handoff, or your own.',
  ),
  examples: list(
    { type: 'string' },
    'Command lines. Those that start `axf run` are checked by the build.',
  ),
  deprecation: record(
    'Shown in warnings and as @deprecated.',
    { reason: text('Why it is going.'), replacedBy: text('The ID to use instead.') },
    ['reason'],
  ),
  importedFrom: record(
    'Written by `axf import`, so that it can recognise the task again.',
    {
      runner: text('The kind of file that the task came from.'),
      file: text('That file, relative to the project root.'),
      task: text("The task's name there."),
      parameters: list({ type: 'string' }, "The task's parameters when it was imported, in order."),
    },
    ['runner', 'file', 'task'],
  ),
};

/** Each of these is required, unless one of the keys beside it is there. */
export const REQUIRED_FIELDS = {
  summary: ['private'],
  executionTarget: ['run', 'script', 'steps'],
  sideEffects: ['steps'],
};

const requirements = Object.entries(REQUIRED_FIELDS).map(([field, waivers]) => ({
  if: {
    anyOf: waivers.map((key) => ({
      required: [key],
      properties: { [key]: { not: { const: false } } },
    })),
  },
  else: { required: [field] },
}));

export const capabilitySchema = fileSchema(
  'Manifest',
  {
    ...record(
      'One command of a repository.',
      {
        id: text(
          'global.<name>, workspace.<name> or toolspace.<toolspace>.<name>, in lower-case kebab parts.',
        ),
        ...FIELDS,
      },
      ['id'],
    ),
    allOf: requirements,
  },
  { jsonSchema, step },
);

export const moduleSchema = fileSchema(
  'ModuleFile',
  record(
    'Many commands of one tool.',
    {
      module: dottedName('What every ID here starts with, such as workspace.git.'),
      vars,
      shared: ref(
        'fields',
        'Fields of every entry. `executionTarget`, `env` and `vars` merge by key, and policies add up.',
      ),
      capabilities: {
        description: 'Each key is the rest of an ID.',
        type: 'object',
        additionalProperties: ref('fields'),
      },
    },
    ['module', 'capabilities'],
  ),
  { fields: record('Manifest fields, without `id`.', FIELDS), jsonSchema, step },
);
