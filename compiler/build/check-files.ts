import { probe, projectFile, readText } from '../../runtime/base/disk';
import { didYouMean } from '../../runtime/base/suggest';
import { nameInProject, targetOf } from '../../runtime/catalog/target';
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
    const { id, origin } = capability;
    const target = targetOf(capability);
    const definition = members.get(id)?.definition;
    if (!definition?.isTargetSound || origin.mount) continue;
    const { at } = definition.declaration;

    const file = target.kind === 'process' && target.file?.fromEnv === undefined && target.file;
    const name = file && nameInProject(file);
    if (name) {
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
    if (target.kind !== 'module') continue;
    const { file: module, exportName: handler } = target;
    modules.add(module);
    const text = readText(pathOf(module));
    if (text === undefined) {
      report.add(
        'missing-target',
        at('executionTarget', 'module'),
        `the module ${module} does not exist`,
      );
      continue;
    }
    const { exportedFunctions } = require('./module-exports') as typeof import('./module-exports');
    const names = cache.remember('exports', `${module}\0${text}`, () =>
      exportedFunctions(pathOf(module)),
    );
    if (names && !names.includes(handler)) {
      report.add(
        'unknown-handler',
        at('executionTarget', 'handler'),
        `${module} exports no function \`${handler}\``,
        {
          help: didYouMean(handler, names),
        },
      );
    }
  }
  return [...modules];
}
