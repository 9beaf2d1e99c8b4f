import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { CapabilityError, systemCauseOf } from '../base/errors';

const MAX_ENV_FILE_BYTES = 1024 * 1024;
/** The parser takes seconds over a long run of blank ones. */
const MOST_LINES = 10_000;

/** The variables of the files that exist, a later file winning. They cannot set axf's own. */
export function readEnvFiles(names: readonly string[], root: string): Record<string, string> {
  const pairs = names.flatMap((name) => Object.entries(readEnvFile(name, resolve(root, name))));
  return Object.fromEntries(pairs.filter(([variable]) => !/^AXF_/i.test(variable)));
}

function readEnvFile(name: string, path: string): Record<string, string> {
  const refuse = (problem: string, hint?: string): CapabilityError =>
    new CapabilityError('invalid_env_file', `the env file ${name} ${problem}`, hint);
  let bytes: Buffer | undefined;
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    // A folder called .env is a Python environment.
    if (!stats || stats.isDirectory()) return {};
    if (stats.size <= MAX_ENV_FILE_BYTES) bytes = readFileSync(path);
  } catch (error) {
    throw refuse(`cannot be read: ${systemCauseOf(error)}`);
  }
  if (!bytes) throw refuse('is over the limit of 1 MiB');
  if (!isUtf8(bytes) || bytes.includes(0)) throw refuse('is not UTF-8', 'save it as UTF-8');
  if (`${bytes}`.split('\n').length > MOST_LINES) throw refuse('is over the limit of 10,000 lines');
  // Loaded on use: most calls have no env file.
  const { parse } = require('dotenv') as typeof import('dotenv');
  return parse(bytes);
}
