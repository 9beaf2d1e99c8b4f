import type { Capability } from '../catalog/capability';
import type { Outlet } from '../process/running';

/** A handler gives data and no stream, as does an interceptor that stands in for a command. This prints it. */
export async function writeData(
  outlet: Outlet | undefined,
  data: unknown,
  capability: Capability,
): Promise<void> {
  if (outlet && data !== undefined && data !== null)
    await new Promise((done) => outlet.stream.write(asOutput(data, capability), done));
}

/** What a command would have printed to give this `data`. */
function asOutput(data: unknown, { adapterType, outputModes }: Capability): string | Uint8Array {
  const printsJson = adapterType === 'cli' && outputModes.every((mode) => mode === 'json');
  if ((typeof data === 'string' && !printsJson) || data instanceof Uint8Array) return data;
  const [mode] = outputModes;
  const items = Array.isArray(data) && (mode === 'lines' || mode === 'jsonl') ? data : [data];
  return items.map((item) => `${mode === 'lines' ? item : JSON.stringify(item)}\n`).join('');
}
