import { systemCauseOf } from '../../../runtime/base/errors';
import { plainText } from '../../../runtime/base/fingerprint';
import type { SourceName } from '../../../runtime/catalog/sources/discover';
import type { FileTree } from '../../../runtime/catalog/sources/file-tree';
import type { Collector } from '../../diagnostics/collector';
import { type SourceFile, wholeFile } from '../../diagnostics/place';

/** Undefined when the file is absent, or has a problem, which is reported. */
export function readSource(
  tree: FileTree,
  source: SourceName,
  report: Collector,
  takesAnyBytes = false,
): SourceFile | undefined {
  const where = wholeFile(source.name);
  let bytes: ReturnType<FileTree['read']>;
  try {
    bytes = tree.read(source.name);
  } catch (error) {
    report.add('unreadable-file', where, `the file cannot be read: ${systemCauseOf(error)}`);
  }
  if (bytes === undefined) return undefined;
  if (bytes === 'too-large') {
    report.add('limit-exceeded', where, 'the file is over the limit of 1 MiB');
    return undefined;
  }
  if (bytes.subarray(0, 4).includes(0)) {
    report.add('bad-encoding', where, 'the file is UTF-16 or binary, not UTF-8', {
      help: "save it as UTF-8; Windows PowerShell's `>` writes UTF-16, so use `Set-Content -Encoding utf8`",
    });
    return undefined;
  }
  try {
    return {
      ...source,
      text: plainText(new TextDecoder('utf-8', { fatal: !takesAnyBytes }).decode(bytes)),
    };
  } catch {
    report.add('bad-encoding', where, 'the file is not UTF-8; it may be in a Windows code page');
    return undefined;
  }
}
