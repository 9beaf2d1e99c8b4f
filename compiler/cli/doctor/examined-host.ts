import { realPath } from '../../../runtime/base/disk';
import type { Host } from '../../../runtime/base/host';
import { remembered } from '../../../runtime/base/remembered';
import type { SandboxMachine } from '../../../runtime/plan/sandbox/machine';
import type { NoSandbox } from '../../../runtime/process/sandbox/find-sandbox';
import { findSandbox } from '../../../runtime/process/sandbox/find-sandbox';

export interface ExaminedHost extends Host {
  /** Where a path leads through symlinks; the path itself when it leads nowhere. */
  realPath(path: string): string;
  sandbox: SandboxMachine | NoSandbox;
}

/** A host that asks the system about each path once, however many capabilities share it. */
export function examinedHost(host: Host): ExaminedHost {
  return {
    ...host,
    // A copy, since each read of process.env itself is a slow native call.
    env: { ...host.env },
    probe: remembered(host.probe),
    readHead: remembered(host.readHead),
    realPath: remembered(realPath),
    sandbox: findSandbox(host),
  };
}
