import type { JsonObject } from '../../runtime/base/api';
import { MAX_TIMEOUT_MS } from '../../runtime/catalog/capability';
import { matching, record } from './parts';

const readyWhen = record('One of `output` and `port`.', {
  output: {
    ...matching('\\S', 'must not be empty', 'It has printed this plain text, on either stream.'),
    maxLength: 1000,
  },
  port: {
    description: 'It listens on this port of this machine. "{name}" is the value of an argument.',
    anyOf: [
      { type: 'integer', minimum: 1, maximum: 65_535 },
      matching('^\\{[^{}]+\\}$', 'must be a number, or an argument such as "{port}"'),
    ],
  },
});

export const JOB_FIELDS: JsonObject = {
  service: {
    ...record(
      'It runs until it is stopped.',
      {
        readyWhen: { ...readyWhen, examples: [{ output: 'listening on' }, { port: 3000 }] },
        readyTimeoutMs: {
          description: 'How long it may take to be ready; 60000 by default.',
          type: 'integer',
          minimum: 1,
          maximum: MAX_TIMEOUT_MS,
        },
      },
      ['readyWhen'],
    ),
    examples: [{ readyWhen: { port: 3000 } }],
  },
  background: {
    description: 'Over MCP, a call that takes over 20 seconds goes on as a job.',
    type: 'boolean',
  },
};
