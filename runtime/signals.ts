/** Work in flight that must not outlive this process. */
export interface Supervised {
  /** The process got `signal`. Resolves when the work has stopped. */
  interrupt(signal: NodeJS.Signals): Promise<void>;
  /** The process is exiting, so nothing can be awaited. */
  stopNow(): void;
  /** The caller reports the interruption and picks the exit code, as `axf run` does. */
  reportsSignals: boolean;
}

const SIGNALS: NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP'];
if (process.platform !== 'win32') SIGNALS.push('SIGQUIT');

const OWN_LISTENER = Symbol.for('axf.signalListener');
const inFlight = new Set<Supervised>();
let dying = false;

/** True once a signal is ending this process: no call may start or settle any more. */
export function isDying(): boolean {
  return dying;
}

/** Listens only while something runs, so an idle script keeps Node's own behaviour. */
export function supervise(work: Supervised): () => void {
  if (inFlight.size === 0 && !dying) {
    for (const signal of SIGNALS) process.prependListener(signal, onSignal);
    process.on('exit', onExit);
  }
  inFlight.add(work);
  return () => {
    if (inFlight.delete(work) && inFlight.size === 0 && !dying) stopListening();
  };
}

function stopListening(): void {
  for (const signal of SIGNALS) process.off(signal, onSignal);
  process.off('exit', onExit);
}

function onExit(): void {
  for (const work of inFlight) work.stopNow();
}

async function onSignal(signal: NodeJS.Signals): Promise<void> {
  if (dying) return;
  const running = [...inFlight];
  dying = !running.some((work) => work.reportsSignals) && !programHandles(signal);
  await Promise.all(running.map((work) => work.interrupt(signal)));
  if (!dying) return;
  stopListening();
  // Windows can raise only some signals, and any of those ends the process at once.
  process.kill(process.pid, process.platform === 'win32' ? 'SIGTERM' : signal);
}
Object.assign(onSignal, { [OWN_LISTENER]: true });

/** signal-exit, which many libraries load, also acts only when it is the last listener. */
function programHandles(signal: NodeJS.Signals): boolean {
  const others = process.listeners(signal).filter((listener) => !(OWN_LISTENER in listener));
  const signalExitV4 = Reflect.get(globalThis, Symbol.for('signal-exit emitter'))?.count ?? 0;
  const signalExitV3 = Reflect.get(process, '__signal_exit_emitter__')?.count ?? 0;
  return others.length > signalExitV4 + signalExitV3;
}
