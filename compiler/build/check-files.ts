import { posix } from 'node:path';
import { probe, projectFile, readText } from '../../runtime/base/disk';
import { didYouMean } from '../../runtime/base/suggest';
import { handlerModule } from '../../runtime/handlers/start-module';
import type { Collector } from '../diagnostics/collector';
import type { CompileCache } from './cache';
import type { Resolution } from './resolve/catalog';

/**
 * Checks the files that targets name, and returns the names of the handler modules. It depends on
 * the disk, so it changes no output byte.
 */
export function checkFiles(
  projectRoot: string,
  { members, catalog }: Resolution,
  cache: CompileCache,
  report: Collector,
): string[] {
  const modules = new Set<string>();
  const pathOf = (name: string): string => projectFile(projectRoot, name);
  for (const capability of Object.values(catalog.capabilities)) {
    const {
      id,
      origin,
      executionTarget: { target, module, handler },
    } = capability;
    const definition = members.get(id)?.definition;
    if (!definition?.isTargetSound || origin.mount) continue;
    const { at } = definition.declaration;

    if (target && target.fromEnv === undefined && target.relativeTo !== 'framework') {
      const name = posix.join(
        target.relativeTo === 'pack' ? (origin.pack ?? '.') : '.',
        target.path,
      );
      // Windows adds the extension of a program itself.
      if (
        ['', '.exe', '.cmd'].every((extension) => probe(pathOf(name + extension)) === 'missing')
      ) {
        report.add(
          'missing-target',
          at('executionTarget', 'target', 'path'),
          `the target ${name} does not exist`,
        );
      }
    }
    if (module === undefined || handler === undefined) continue;
    const name = handlerModule(capability);
    modules.add(name);
    const text = readText(pathOf(name));
    if (text === undefined) {
      report.add(
        'missing-target',
        at('executionTarget', 'module'),
        `the module ${name} does not exist`,
      );
      continue;
    }
    const { exportedFunctions } = require('./module-exports') as typeof import('./module-exports');
    const names = cache.remember('exports', `${name}\0${text}`, () =>
      exportedFunctions(pathOf(name)),
    );
    if (names && !names.includes(handler)) {
      report.add(
        'unknown-handler',
        at('executionTarget', 'handler'),
        `${name} exports no function \`${handler}\``,
        {
          help: didYouMean(handler, names),
        },
      );
    }
  }
  return [...modules];
}
