import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { built, scratchFolder, succeeded } from './rig';

/** A built module `workspace`. In its scripts, `ran NAME` counts a run, outside the project. */
export async function skippingProject(capabilities, files = {}) {
  const log = join(scratchFolder(), 'runs');
  const withCounter = JSON.parse(
    JSON.stringify(capabilities).replace(/\bran (\w+)/g, `echo $1 >> ${log}`),
  );
  const project = await built({
    'manifests/all.module.json': {
      module: 'workspace',
      shared: { summary: 'A task', sideEffects: 'write', lifecycleState: 'active' },
      capabilities: withCounter,
    },
    ...files,
  });
  let seen = 0;
  /** The names that have run since it was last asked. */
  const ran = () => {
    const names = existsSync(log) ? readFileSync(log, 'utf8').split('\n').slice(0, -1) : [];
    const fresh = names.slice(seen).join(' ');
    seen = names.length;
    return fresh;
  };
  const run = async (line, options) => {
    await succeeded(project.axf(`run ${line}`, options));
    return ran();
  };
  return Object.assign(project, { ran, run });
}
