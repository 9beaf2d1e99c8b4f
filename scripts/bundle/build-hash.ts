import { createHash } from 'node:crypto';

/** Names one build's code caches, from the text of each chunk by its name. */
export function buildHash(chunks: ReadonlyMap<string, string>): string {
  const inOrder = [...chunks.keys()].sort().map((name) => [name, chunks.get(name)]);
  return createHash('sha256').update(JSON.stringify(inOrder)).digest('hex').slice(0, 12);
}
