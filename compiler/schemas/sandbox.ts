import type { JsonObject } from '../../runtime/base/api';
import { list, matching, record } from './parts';

function folders(description: string): JsonObject {
  const folder = matching(
    '^(?!\\s|[A-Za-z]:|~(?!/)|(.*/)?\\.\\.(/|$))[^\\\\*?{}$\\u0000-\\u001f]*[^\\\\*?{}$\\u0000-\\u001f\\s]$',
    'must be a folder under the execution root, or start with `~/` or `/`, with no glob, placeholder, variable, `..` or `\\`',
  );
  return { ...list(folder, description), maxItems: 100, examples: [['.ruff_cache']] };
}

export const SANDBOX_FIELDS: JsonObject = {
  writes: folders('The only folders that it may write. With this it is always confined.'),
  sandbox: {
    description: 'false for a reader that has to write, and so is never confined.',
    type: 'boolean',
    const: false,
  },
};

export const workspaceSandbox = record('What holds for every confined call.', {
  always: {
    description: 'Confines every `none` and `read` call, from the command line too.',
    type: 'boolean',
  },
  writes: folders('Folders that any confined call may write.'),
});
