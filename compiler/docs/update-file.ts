import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { sync as writeFileAtomic } from 'write-file-atomic';
import { CapabilityError } from '../../runtime/errors';
import { plainText } from '../../runtime/fingerprint';

const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** Replaces a file with `edit` of its text, which is empty for a new file. True when it differed. */
export function updateFile(
  path: string,
  edit: (text: string) => string,
  onlyCheck: boolean,
): boolean {
  const before = existsSync(path) ? decode(path) : '';
  const after = edit(before);
  if (plainText(after) === plainText(before)) return false;
  if (!onlyCheck) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileAtomic(path, after);
  }
  return true;
}

function decode(path: string): string {
  const bytes = readFileSync(path);
  try {
    return utf8.decode(bytes);
  } catch {
    throw new CapabilityError(
      'system_error',
      `${path} is not UTF-8, so it was left alone`,
      'save it as UTF-8',
    );
  }
}
