import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { isatty } from 'node:tty';
import { CapabilityError } from '../../../runtime/base/errors';
import { oneLine } from '../../../runtime/base/text';
import { promptsOf } from '../../../runtime/call/authorise';
import type { InvokeOptions } from '../../../runtime/call/options';
import { describeCall } from '../../catalog/describe/call';

const utf8 = new TextDecoder('utf-8', { fatal: true });

export function readStandardInput(): string {
  return decode(readFileSync(0), 'standard input');
}

/** Node turns bytes that are not UTF-8 into U+FFFD, and the child would get another name. */
export function refuseUndecodedWords(): void {
  if (process.platform === 'linux') decode(readFileSync('/proc/self/cmdline'), 'the command line');
}

function decode(bytes: Uint8Array, what: string): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw new CapabilityError(
      'unsafe_argument',
      `${what} is not UTF-8, so it cannot be passed on exactly`,
    );
  }
}

/** Undefined without a terminal: piped input is never an answer. */
export function terminalAsker(): InvokeOptions['ask'] {
  if (!isatty(0) || !isatty(2)) return undefined;
  return (call) =>
    new Promise((resolve) => {
      // The terminal's own line editing stays on, so Ctrl-C works as it does anywhere.
      const lines = createInterface({ input: process.stdin, terminal: false });
      const { id, summary, sideEffects } = call.entry.capability;
      const prompts = promptsOf(call)
        .map((line) => `${line}\n`)
        .join('');
      process.stderr.write(
        `${id}: ${oneLine(summary)}\n  ${describeCall(call).replaceAll('\n', '\n  ')}\n${prompts}Side effects: ${sideEffects}. Run it? [y/N] `,
      );
      const onEndOfInput = (): void => {
        // Ctrl-D leaves the cursor on the question's line.
        process.stderr.write('\n');
        resolve(false);
      };
      lines.once('close', onEndOfInput);
      lines.once('line', (answer) => {
        resolve(/^\s*y(es)?\s*$/i.test(answer));
        lines.off('close', onEndOfInput).close();
      });
    });
}
