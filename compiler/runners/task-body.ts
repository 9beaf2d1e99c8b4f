import { plainText } from '../../runtime/base/fingerprint';
import { type Files, type ImportedFrom, type Task, UnreadableFile } from './reader';
import { readerOf } from './readers';

/**
 * Returns a function that gives a text for an imported task, or undefined when the task is not
 * found. The text changes when what the task runs changes: its commands, the variables in them,
 * its dependencies and its hooks. `readFile` takes names relative to the project root, and may
 * serve a git commit. Each file is parsed once.
 */
export function taskBodyReader(
  readFile: (name: string) => string | undefined,
): (origin: ImportedFrom) => string | undefined {
  const parsed = new Map<string, Task[]>();
  const files: Files = {
    read(name) {
      const text = readFile(name);
      return text && plainText(text);
    },
    find: () => [],
  };
  return ({ runner, file, task }) => {
    try {
      const key = `${runner} ${file}`;
      const tasks = parsed.get(key) ?? readerOf(runner)?.read(files, file) ?? [];
      parsed.set(key, tasks);
      return tasks.find((found) => found.task === task)?.body();
    } catch (error) {
      if (error instanceof UnreadableFile) return undefined;
      throw error;
    }
  };
}
