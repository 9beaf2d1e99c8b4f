import type { Mask } from '../../../runtime/call/mask';
import { lastFrame, readable, withoutCodes } from './readable';

/** A line that goes on past this is written in pieces, so that it cannot fill the memory. */
const LONGEST_HELD = 64 * 1024;
// biome-ignore lint/suspicious/noControlCharactersInRegex: it finds a terminal code that a read has cut
const UNFINISHED_CODE = /\x1b(\[[\d;?]*|\][^\x07\x1b]{0,2000}\x1b?)?$/;

interface Source {
  prefix: string;
  /** The start of a line whose end has not come. */
  held: string;
}

/** Joins several streams into one readable text, line by line, in the order in which the lines arrive. */
export class Transcript {
  readonly #sources = new Map<string, Source>();
  /** The source whose unfinished line was written last. */
  #open: Source | undefined;

  constructor(
    private readonly mask: Mask,
    private readonly write: (text: string) => void,
  ) {}

  /** Each line of the stream `name` gets `prefix`. */
  add(name: string, text: string, prefix = ''): void {
    const source = this.#sources.get(prefix + name) ?? { prefix, held: '' };
    this.#sources.set(prefix + name, source);
    const end = text.lastIndexOf('\n') + 1;
    if (end > 0) this.#emit(source, source.held + text.slice(0, end));
    source.held = end > 0 ? text.slice(end) : source.held + text;
    if (source.held.length <= LONGEST_HELD) return;
    const frames = withoutCodes(source.held);
    if (frames.includes('\r'))
      source.held = `\r${lastFrame(frames)}${frames.endsWith('\r') ? '\r' : ''}`;
    if (source.held.length > LONGEST_HELD) this.#release(source);
  }

  /** Writes the unfinished lines too: at the end, and for a reader who wants all there is so far. With `prefix`, only of that step. */
  flush(prefix?: string): void {
    for (const source of this.#sources.values())
      if (prefix === undefined || source.prefix === prefix) this.#release(source);
  }

  #release(source: Source): void {
    const { held } = source;
    const end = UNFINISHED_CODE.exec(held)?.index ?? held.length;
    const text = held.slice(0, end);
    // What follows a CR is a line feed, or the next frame.
    source.held = (text.endsWith('\r') ? '\r' : '') + held.slice(end);
    this.#emit(source, text);
  }

  #emit(source: Source, raw: string): void {
    const clean = readable(raw);
    if (clean === '') return;
    // Masked again, since a colour code may have split a secret.
    const text = clean === raw ? raw : this.mask.text(clean);
    const isRedrawn = /\r(?!\r*(\n|$))/.test(withoutCodes(raw.split('\n', 1)[0] as string));
    const goesOn = this.#open === source && !isRedrawn;
    const lines = source.prefix ? text.replace(/\n(?!$)/g, () => `\n${source.prefix}`) : text;
    this.write(goesOn ? lines : `${this.#open ? '\n' : ''}${source.prefix}${lines}`);
    this.#open = text.endsWith('\n') ? undefined : source;
  }
}
