// What a signal does to a script that uses wrappers.

const LAST_RESORT_MS = 1000;

/**
 * Whether some listener decides for itself what happens next. One of axf's own, from any copy of
 * this code, has a function under `ownMark` that says whether it does.
 */
export function programHandles(signal: NodeJS.Signals, ownMark: symbol): boolean {
  const others = process
    .listeners(signal)
    .filter((listener) => Reflect.get(listener, ownMark)?.() ?? true);
  // signal-exit, which many libraries load, also acts only when it is the last listener.
  const signalExitV4 = Reflect.get(globalThis, Symbol.for('signal-exit emitter'))?.count ?? 0;
  const signalExitV3 = Reflect.get(process, '__signal_exit_emitter__')?.count ?? 0;
  return others.length > signalExitV4 + signalExitV3;
}

export function exitCodeAfter(signal: NodeJS.Signals): number {
  return 128 + process.getBuiltinModule('node:os').constants.signals[signal];
}

/** Ends this process as `signal` would have, had axf not listened for it. */
export function dieOf(signal: NodeJS.Signals): void {
  const exit = (): never => process.exit(exitCodeAfter(signal));
  // Windows cannot raise a console signal.
  if (process.platform === 'win32') exit();
  // The timer gives signal-exit's listener its turn, and ends process 1, which ignores the signal.
  setTimeout(exit, LAST_RESORT_MS);
  process.kill(process.pid, signal);
}
