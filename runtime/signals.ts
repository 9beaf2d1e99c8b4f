import type { Tree } from './stop-tree';

/** Work in flight that must not outlive this process. */
export interface Supervised {
  /** The process got `signal`. Resolves when the work has stopped. */
  interrupt(signal: NodeJS.Signals): Promise<void>;
  /** What to stop when the process is exiting, and nothing can be awaited. */
  tree(): Tree;
  /** The caller reports the interruption and picks the exit code, as `axf run` does. */
  reportsSignals: boolean;
}

const SIGNALS: NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP'];
if (process.platform !== 'win32') SIGNALS.push('SIGQUIT');

const OWN_LISTENER = Symbol.for('axf.signalListener');
/** A call that ends sooner never pays for loading the code that stops it. */
const PRELOAD_MS = 30;
const inFlight = new Set<Supervised>();
let dying = false;
let preload: NodeJS.Timeout | undefined;

export function trees(): typeof import('./stop-tree') {
  return require('./stop-tree');
}

/** A command such as `npm ci` removes axf's own files, and must be stoppable all the same. */
function loadWhileStillThere(): void {
  try {
    trees();
  } catch {
    // They may be back by the time they are needed.
  }
}

/** True once a signal is ending this process: no call may start or settle any more. */
export function isDying(): boolean {
  return dying;
}

/** Listens only while something runs, so an idle script keeps Node's own behaviour. */
export function supervise(work: Supervised): () => void {
  if (inFlight.size === 0 && !dying) {
    for (const signal of SIGNALS) process.prependListener(signal, onSignal);
    process.on('exit', onExit);
    preload = setTimeout(loadWhileStillThere, PRELOAD_MS);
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
  clearTimeout(preload);
}

function onExit(): void {
  trees().stopTreesNow([...inFlight].map((work) => work.tree()));
}

async function onSignal(signal: NodeJS.Signals): Promise<void> {
  if (dying) return;
  const { dieOf, programHandles } = trees();
  const running = [...inFlight];
  dying = !running.some((work) => work.reportsSignals) && !programHandles(signal, OWN_LISTENER);
  await Promise.all(running.map((work) => work.interrupt(signal)));
  if (!dying) return;
  stopListening();
  dieOf(signal);
}
Object.assign(onSignal, { [OWN_LISTENER]: true });
