/** What has been read of one stream: all of it, or about its last `tailBytes`. */
export class KeptBytes {
  /** Its start has been dropped. */
  isTail = false;
  #chunks: Buffer[] = [];
  #size = 0;

  constructor(private readonly tailBytes = Number.POSITIVE_INFINITY) {}

  push(bytes: Buffer): void {
    this.#chunks.push(bytes);
    this.#size += bytes.length;
    while (this.#size - (this.#chunks[0] as Buffer).length >= this.tailBytes) {
      this.#size -= (this.#chunks.shift() as Buffer).length;
      this.isTail = true;
    }
  }

  bytes(): Buffer {
    return Buffer.concat(this.#chunks);
  }
}
