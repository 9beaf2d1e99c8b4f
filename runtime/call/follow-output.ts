import type { StreamName } from '../process/running';
import type { Mask } from './mask';

export interface OutputFollower {
  push(stream: StreamName, bytes: Buffer): void;
  /** Gives out what was held back. */
  end(): void;
}

/** Turns a child's bytes into masked text as they come. A character or a secret may span two reads. */
export function followOutput(
  mask: Mask,
  onText: (stream: StreamName, text: string) => void,
): OutputFollower {
  const { StringDecoder } = process.getBuiltinModule('node:string_decoder');
  const decoders = { stdout: new StringDecoder(), stderr: new StringDecoder() };
  const masked = { stdout: mask.stream(), stderr: mask.stream() };
  const give = (stream: StreamName, text: string): void => {
    if (text !== '') onText(stream, text);
  };
  return {
    push: (stream, bytes) => give(stream, masked[stream].push(decoders[stream].write(bytes))),
    end() {
      for (const stream of ['stdout', 'stderr'] as const)
        give(stream, masked[stream].push(decoders[stream].end()) + masked[stream].end());
    },
  };
}
