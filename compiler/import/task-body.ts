import { plainText } from '../../runtime/fingerprint';
import { formatOf } from './formats';
import { type Files, type ImportedFrom, type Task, UnreadableFile } from './task';

/** A file is parsed once for each reader, however many tasks it has. */
const tasksByReader = new WeakMap<object, Map<string, Task[]>>();

/**
 * A text that changes when what an imported task runs changes: its commands, the variables in
 * them, its dependencies and its hooks. Undefined when the task is not found. It does no I/O of
 * its own, so `readFile` may serve a git commit; names are relative to the project root.
 */
export function taskBody(
  { runner, file, task }: ImportedFrom,
  readFile: (name: string) => string | undefined,
): string | undefined {
  const files: Files = {
    read(name) {
      const text = readFile(name);
      return text && plainText(text);
    },
    find: () => [],
  };
  try {
    const parsed = tasksByReader.get(readFile) ?? new Map<string, Task[]>();
    const key = `${runner} ${file}`;
    const tasks = parsed.get(key) ?? formatOf(runner)?.read(files, file) ?? [];
    tasksByReader.set(readFile, parsed.set(key, tasks));
    return tasks.find((found) => found.task === task)?.body();
  } catch (error) {
    if (error instanceof UnreadableFile) return undefined;
    throw error;
  }
}
