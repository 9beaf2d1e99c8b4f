import type { JsonObject } from '../base/api';
import { errorFrom } from '../base/errors';
import { type Host, locate } from '../base/host';
import type { Inheritance } from '../base/outer-calls';
import type { ModuleTarget } from '../catalog/target';
import { missingModule } from '../plan/launch-problems';
import { alreadyEnded, type Running } from '../process/running';
import type { StartOptions } from '../process/start-process';
import type { HandlerCall, HandlerLink, HandlerRunner } from './call-handler';
import { startInProcess } from './start-in-process';
import { startInThread } from './start-in-thread';

/** How a front end wants the project's handlers to run. */
export interface HandlerOptions {
  /** Gives each a process of its own, whose output is captured. A confined one always has a process. */
  isolatesHandlers?: boolean;
  /** Gives each a process of its own, which prints into `streams`. */
  relaysHandlers?: boolean;
  /** Standard output carries something else, so what a handler sends there goes to stderr. */
  keepsStdoutClear?: boolean;
  /** Gives what calls a handler in this thread. */
  handlerRunner?(): HandlerRunner;
}

export interface ModuleSettings
  extends HandlerOptions,
    StartOptions,
    Pick<HandlerLink, 'onSecrets'> {
  inheritance: Inheritance;
}

export function startModule(
  target: ModuleTarget,
  args: JsonObject,
  host: Host,
  settings: ModuleSettings,
): Running {
  const { inheritance, onSecrets, confinement, isolatesHandlers, keepsStdoutClear } = settings;
  const file = locate(host, target.file);
  if (host.probe(file) === 'missing')
    return alreadyEnded({ failure: errorFrom(missingModule(file)) });
  const call: HandlerCall = {
    file,
    exportName: target.exportName,
    // Defaults are shared by every call, so the handler gets a copy.
    args: structuredClone(args),
    projectRoot: host.projectRoot,
    executionRoot: host.executionRoot ?? host.cwd,
    inheritance,
  };
  if (settings.relaysHandlers)
    return startInProcess(call, host, { ...settings, keepsStdoutClear: false });
  if (confinement || isolatesHandlers)
    return startInProcess(call, host, {
      ...settings,
      streams: undefined,
      // It prints where it would have in this thread.
      inheritStdio: !isolatesHandlers,
      keepsStdoutClear: Boolean(keepsStdoutClear || isolatesHandlers),
    });
  return startInThread(call, {
    onSecrets,
    reportsSignals: settings.reportsSignals === true,
    runner: settings.handlerRunner?.(),
  });
}
