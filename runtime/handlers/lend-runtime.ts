// Wrappers import axf's runtime by its package name, which a global install leaves unresolved.
import { join } from 'node:path';
import { RUNTIME_PACKAGE } from '../catalog/layout';

let isLent = false;

/** Lets a handler import the wrappers of a project that has no axf of its own. For a process that axf owns. */
export function lendRuntime(handlerFile: string): void {
  const { createRequire, registerHooks } = process.getBuiltinModule('node:module');
  try {
    if (!isLent) createRequire(handlerFile).resolve(RUNTIME_PACKAGE);
  } catch {
    isLent = true;
    // Every bundled file sits directly in the package's dist/.
    const url = process
      .getBuiltinModule('node:url')
      .pathToFileURL(join(__dirname, 'runtime.js')).href;
    registerHooks({
      resolve: (name, context, next) =>
        name === RUNTIME_PACKAGE ? { url, shortCircuit: true } : next(name, context),
    });
  }
}
