import { CapabilityError, messageOf } from '../base/errors';
import { fingerprint } from '../base/fingerprint';
import { type Entry, FORMAT_VERSION } from './capability';

/** How generated data is stored: versioned, and with a checksum that shows damage. */
export interface Sealed<Content> {
  generatedBy: 'axf';
  formatVersion: number;
  checksum: string;
  content: Content;
}

/** The text of a file, around the JSON of its content. */
export function sealedText(content: string, checksum = fingerprint(content)): string {
  return `{"generatedBy":"axf","formatVersion":${FORMAT_VERSION},"checksum":"${checksum}","content":${content}}\n`;
}

export function unusableCatalog(reason: string): CapabilityError {
  return new CapabilityError('missing_catalog', reason, 'run `axf build`');
}

export function checkFormatVersion(file: string, version: unknown): void {
  if (version === FORMAT_VERSION) return;
  if (typeof version !== 'number') throw unusableCatalog(`${file} is damaged`);
  throw new CapabilityError(
    'stale_catalog',
    `${file} has format version ${version}, and this axf reads version ${FORMAT_VERSION}`,
    'run `axf build`',
  );
}

/** Reads one generated file, and turns any way in which that fails into a refusal. */
export function readGenerated<Stored extends { formatVersion: number }>(
  file: string,
  read: () => unknown,
): Stored {
  let stored: Stored | null;
  try {
    stored = read() as Stored | null;
  } catch (error) {
    const cause = error instanceof SyntaxError ? 'is damaged' : 'cannot be read';
    const detail = error instanceof SyntaxError ? '' : `: ${messageOf(error).split('\n')[0]}`;
    throw unusableCatalog(`${file} ${cause}${detail}`);
  }
  checkFormatVersion(file, stored?.formatVersion);
  return stored as Stored;
}

export function openEntry(file: string, read: () => unknown): Entry {
  const { checksum, content } = readGenerated<Sealed<Entry>>(file, read);
  if (checksum !== fingerprint(JSON.stringify(content ?? null))) {
    throw unusableCatalog(`${file} is damaged`);
  }
  return content;
}
