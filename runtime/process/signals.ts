import { dieOf, programHandles } from './dying';
import { stopTreesNow, type Tree } from './stop-tree';

/** Work in flight that must not outlive this process. */
export interface Supervised {
  /** The process got `signal`. Resolves when the work has stopped. */
  interrupt(signal: NodeJS.Signals): Promise<void>;
  /** What to stop when the process is exiting, and nothing can be awaited. */
  trees(): Tree[];
  /** The caller reports a signal and picks the exit code, as `axf run` does. Otherwise this process dies of it. */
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

/** Node drops a signal that it has caught but not yet delivered when the last listener goes. */
export function pendingSignalsDelivered(): Promise<void> {
  // Signals are read while the event loop polls, which it does between two immediates.
  return new Promise((resolve) => setImmediate(() => setImmediate(resolve)));
}

function stopListening(): void {
  for (const signal of SIGNALS) process.off(signal, onSignal);
  process.off('exit', onExit);
}

function onExit(): void {
  stopTreesNow([...inFlight].flatMap((work) => work.trees()));
}

async function onSignal(signal: NodeJS.Signals): Promise<void> {
  if (dying) return;
  const running = [...inFlight];
  dying = !programHandles(signal, OWN_LISTENER);
  await Promise.all(running.map((work) => work.interrupt(signal)));
  if (!dying) return;
  stopListening();
  dieOf(signal);
}
Object.assign(onSignal, {
  [OWN_LISTENER]: () => [...inFlight].some((work) => work.reportsSignals),
});

/** What a call waits for while this process is dying. */
export function never(): Promise<never> {
  return new Promise(() => {});
}

/** For work that put a signal off until it had cleaned up: ends this process as the signal would have. */
export function dieUnlessHandled(signal: NodeJS.Signals): boolean {
  if (dying || programHandles(signal, OWN_LISTENER)) return dying;
  dying = true;
  stopListening();
  dieOf(signal);
  return true;
}
