// The SDK's transport closes at a message that is too large, and ignores one that it cannot parse,
// which leaves the client waiting. This one answers both with an error, and goes on.
import { pipeline, Transform } from 'node:stream';
import {
  type JSONRPCMessage,
  ProtocolErrorCode,
  parseJSONRPCMessage,
} from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { isObject } from '../../runtime/base/json-value';

const LIMIT_MIB = 10;
/** Of one message, without its line feed. */
const MOST_BYTES = LIMIT_MIB * 2 ** 20;

const TOO_LARGE = {
  code: ProtocolErrorCode.InvalidRequest,
  message: `the message is over the limit of ${LIMIT_MIB} MiB`,
};
const NOT_JSON = { code: ProtocolErrorCode.ParseError, message: 'the message is not valid JSON' };
const WRONG_SHAPE = {
  code: ProtocolErrorCode.InvalidRequest,
  message:
    'a request must be one object with "jsonrpc": "2.0", a string or integer `id`, a string ' +
    '`method` and nothing else but a `params` object',
};
type Refusal = typeof TOO_LARGE;

export class StdioTransport extends StdioServerTransport {
  /** Passes the SDK only the lines that it can read. */
  readonly #sieve: Transform;
  /** The current line: its pieces while it is within the limit, and after that only a scanner. */
  #line: Buffer[] | EnvelopeScanner = [];
  #size = 0;
  readonly #closing = new AbortController();
  /** Aborted when the connection ends, for work that outlives its request. */
  readonly closing = this.#closing.signal;

  constructor() {
    const sieve = new Transform({
      // Waiting for each reply to be written holds back a client that sends without reading.
      transform: (chunk: Buffer, _, done) => void this.#read(chunk).then(() => done(), done),
      flush: (done) => void this.#endLine().then(() => done(), done),
    });
    super(sieve, process.stdout, { maxBufferSize: Infinity });
    this.#sieve = sieve;
    // The SDK hears of a failure when the sieve closes.
    pipeline(process.stdin, sieve, () => {});
  }

  override async close(): Promise<void> {
    this.#closing.abort();
    await super.close();
    process.stdin.destroy();
  }

  async #read(chunk: Buffer): Promise<void> {
    let start = 0;
    for (let end = chunk.indexOf('\n'); end !== -1; end = chunk.indexOf('\n', start)) {
      this.#append(chunk.subarray(start, end));
      await this.#endLine();
      start = end + 1;
    }
    this.#append(chunk.subarray(start));
  }

  #append(piece: Buffer): void {
    this.#size += piece.length;
    if (Array.isArray(this.#line) && this.#size > MOST_BYTES) this.#line = scannerOf(this.#line);
    this.#line.push(piece);
  }

  async #endLine(): Promise<void> {
    const line = this.#line;
    [this.#line, this.#size] = [[], 0];
    if (!Array.isArray(line)) return this.#refuse(line.end(), TOO_LARGE);
    const text = Buffer.concat(line).toString();
    if (text.trim() === '') return;
    let value: unknown;
    try {
      value = JSON.parse(text);
    } catch {
      return this.#refuse(scannerOf(line).end(), NOT_JSON);
    }
    if (isMessage(value)) this.#sieve.push(`${text}\n`);
    else for (const envelope of envelopesOf(value)) await this.#refuse(envelope, WRONG_SHAPE);
  }

  async #refuse(envelope: Envelope, error: Refusal): Promise<void> {
    const id =
      typeof envelope.id === 'string' || Number.isFinite(envelope.id) ? envelope.id : undefined;
    const failure = { jsonrpc: '2.0', id, error } as JSONRPCMessage;
    const isAnswer = !('method' in envelope) && ('result' in envelope || 'error' in envelope);
    // In a message that is not JSON, the `id` may only have been lost.
    const isNotification =
      typeof envelope.method === 'string' && !('id' in envelope) && error !== NOT_JSON;
    // It is the server that waits for an answer, so the server gets the error.
    if (isAnswer) this.#sieve.push(`${JSON.stringify(failure)}\n`);
    else if (!isNotification) await this.send(failure);
  }
}

function isMessage(value: unknown): boolean {
  try {
    parseJSONRPCMessage(value);
    return true;
  } catch {
    return false;
  }
}

/** MCP has no batches, but a client that sends one waits for a reply to each request in it. */
function envelopesOf(value: unknown): Envelope[] {
  if (isObject(value)) return [value];
  const requests = Array.isArray(value) ? value.filter((one) => isObject(one) && 'id' in one) : [];
  return requests.length > 0 ? requests : [{}];
}

function scannerOf(pieces: Buffer[]): EnvelopeScanner {
  const scanner = new EnvelopeScanner();
  for (const piece of pieces) scanner.push(piece);
  return scanner;
}

/** The members of a JSON-RPC message that say what kind it is, and who waits for its reply. */
type Envelope = Partial<Record<'id' | 'method' | 'result' | 'error', unknown>>;

const MEMBER = /^\s*"(id|method|result|error)"\s*:(.*)$/s;
const MOST_KEPT = 4096;
const [QUOTE, BACKSLASH, COMMA, OPEN_OBJECT, CLOSE_OBJECT, OPEN_ARRAY, CLOSE_ARRAY] =
  Buffer.from('"\\,{}[]');

/**
 * Finds the envelope of a message that is too large or too broken to parse, in constant memory.
 * It reads to the end, since some clients put the `id` after `params`.
 */
class EnvelopeScanner {
  readonly #envelope: Envelope = {};
  /** The start of the top-level member that is being read. */
  readonly #member = Buffer.alloc(MOST_KEPT);
  #length = 0;
  #depth = 0;
  #isInString = false;
  #isEscaped = false;

  push(bytes: Buffer): void {
    for (let index = 0; index < bytes.length; index++) {
      const byte = bytes[index] as number;
      const wasInside = this.#depth > 0;
      this.#follow(byte);
      if (!wasInside) continue;
      const isSeparator = byte === COMMA && this.#depth === 1 && !this.#isInString;
      if (isSeparator || this.#depth === 0) this.#endMember();
      else if (this.#length < MOST_KEPT) this.#member[this.#length++] = byte;
    }
  }

  end(): Envelope {
    this.#endMember();
    return this.#envelope;
  }

  #follow(byte: number): void {
    if (this.#isEscaped) this.#isEscaped = false;
    else if (byte === QUOTE) this.#isInString = !this.#isInString;
    else if (this.#isInString) this.#isEscaped = byte === BACKSLASH;
    else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) this.#depth++;
    else if (byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) this.#depth--;
  }

  #endMember(): void {
    const [, key, json = ''] = MEMBER.exec(this.#member.toString('utf8', 0, this.#length)) ?? [];
    this.#length = 0;
    if (key === undefined) return;
    try {
      this.#envelope[key as keyof Envelope] = JSON.parse(json);
    } catch {
      // That the member is there still tells the kind of message.
      this.#envelope[key as keyof Envelope] = null;
    }
  }
}
