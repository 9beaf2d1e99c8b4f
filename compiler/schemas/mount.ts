import { policies } from './capability';
import { choice, dottedName, fileSchema, kebabWord, list, record } from './parts';

const moduleMount = record(
  'Capabilities of one module, offered under this local name.',
  {
    source: dottedName('What their IDs start with, such as global.echo.'),
    mode: choice(['proxy'], 'The only mode.'),
    capabilities: {
      ...list(dottedName(), 'The rest of each ID to mount.'),
      minItems: 1,
      uniqueItems: true,
    },
    defaults: { description: 'Argument values that callers can override.', type: 'object' },
    fixed: { description: 'Argument values that callers can neither see nor set.', type: 'object' },
    policies: policies("Added to the source's own."),
  },
  ['source', 'capabilities'],
);

export const mountSchema = fileSchema(
  'MountFile',
  record(
    'A toolspace: a named, narrowed view of other capabilities.',
    {
      toolspace: kebabWord('The name of the toolspace.'),
      policies: policies('Cover every capability in the toolspace, wherever it is declared.'),
      moduleMounts: {
        description: 'Each key is a local name.',
        type: 'object',
        additionalProperties: moduleMount,
      },
    },
    ['toolspace'],
  ),
);
