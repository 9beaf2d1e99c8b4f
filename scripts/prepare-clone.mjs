// Makes a clone usable: installs what is missing, then builds dist/ when a source is newer.
// It is plain JavaScript because it runs before anything is installed.
import { execSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';

const root = dirname(import.meta.dirname);
const changedAt = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
const filesIn = (folder) =>
  readdirSync(join(root, folder), { recursive: true }).map((name) => join(folder, name));
// npm's own messages go to stderr, so that stdout holds only the result.
const npm = (words) => execSync(`npm ${words}`, { cwd: root, stdio: ['ignore', 2, 2] });

if (changedAt('node_modules/.package-lock.json') + 5000 < changedAt('package-lock.json')) {
  npm('ci --include=dev --ignore-scripts');
}
const builtAt = Math.min(changedAt('dist/axf.cjs'), changedAt('dist/types/runtime/index.d.ts'));
const sources = ['package-lock.json', ...['compiler', 'runtime', 'scripts'].flatMap(filesIn)];
if (sources.some((source) => changedAt(source) > builtAt)) npm('run --silent build');
