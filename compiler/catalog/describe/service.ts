import { READY_TIMEOUT_MS, type ServiceSettings } from '../../../runtime/catalog/capability';

export function whenReady({
  readyWhen,
  readyTimeoutMs = READY_TIMEOUT_MS,
}: ServiceSettings): string {
  const { output, port } = readyWhen;
  const sign = port === undefined ? `it prints ${JSON.stringify(output)}` : `port ${port} is open`;
  return `ready when ${sign}, within ${readyTimeoutMs} ms`;
}
