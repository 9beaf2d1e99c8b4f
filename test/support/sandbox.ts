import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { HAS_SANDBOX, SANDBOX_KIND } from './has-sandbox';
import { assert, REPOSITORY, test } from './rig';

const isRequired = process.env.AXF_TEST_TOOLS === 'required';

/** Skipped on a host with no sandbox, unless AXF_TEST_TOOLS=required. */
export function sandboxTest(name, body, { skip = false } = {}) {
  const run = () => {
    assert.ok(HAS_SANDBOX, 'this host has no sandbox');
    return body();
  };
  test(name, run, { skip: skip || (!HAS_SANDBOX && !isRequired) });
}

export function landlockTest(name, body, { skip = false } = {}) {
  sandboxTest(name, body, { skip: skip || SANDBOX_KIND === 'seatbelt' });
}

export const LAUNCHER = `node_modules/@deepseek-ai/node-addon-system-linux-${process.arch}/bin/landlock-run`;

/** Copies axf into a project, as an install would, and returns the path of its bin. */
export function install(project, { withLauncher = true } = {}) {
  const filter = (path) => !/[\\/]dist[\\/](cache|types)$/.test(path);
  const copy = (name, to) =>
    cpSync(join(REPOSITORY, name), project.path(to), { recursive: true, filter });
  copy('dist', 'node_modules/axf-compiler/dist');
  copy('package.json', 'node_modules/axf-compiler/package.json');
  if (withLauncher) copy('node_modules/@deepseek-ai', 'node_modules/@deepseek-ai');
  return project.path('node_modules/axf-compiler/dist/axf.cjs');
}
