import picomatch from 'picomatch';
import { usageError } from '../../../runtime/base/errors';
import { WORKSPACE_FILE } from '../../../runtime/catalog/layout';
import { nameMatcher } from '../../runners/reader';
import type { WorkspaceFile } from '../../schemas/types';

export const IGNORE_KEY = 'x-import-ignore';

/** Each entry is `file` or `file#task`. Without a task, the test is for the whole file. */
export function ignoreTest(workspace: WorkspaceFile): (file: string, task?: string) => boolean {
  const entries = (workspace as Record<string, unknown>)[IGNORE_KEY] ?? [];
  if (
    !Array.isArray(entries) ||
    entries.some((entry) => typeof entry !== 'string' || /^(#|$)/.test(entry))
  )
    throw usageError(
      `\`${IGNORE_KEY}\` in ${WORKSPACE_FILE} must be a list of files and tasks`,
      'write it like ["Makefile", "package.json#dev"]',
    );
  const tests = entries.map((entry: string) => {
    const [glob = '', task] = entry.split(/#(.*)/s);
    return {
      glob,
      isFile: picomatch(glob, { dot: true, nocase: true }),
      isTask: task === undefined ? undefined : nameMatcher(task),
    };
  });
  return (file, task) =>
    tests.some(
      ({ glob, isFile, isTask }) =>
        (glob === file || isFile(file)) && (!isTask || (task !== undefined && isTask(task))),
    );
}
