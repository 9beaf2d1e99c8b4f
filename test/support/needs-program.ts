import { currentHost } from '../../runtime/base/disk';
import { findOnPath } from '../../runtime/plan/lookup';
import { assert, REPOSITORY, test } from './rig';

const host = currentHost({ projectRoot: REPOSITORY, executionRoot: null }, () => REPOSITORY);

/** Skipped where `program` is not installed, unless AXF_TEST_TOOLS=required. */
export function testWith(program, name, body, { skip = false } = {}) {
  const isInstalled = findOnPath(program, host, process.env) !== undefined;
  const run = () => {
    assert.ok(isInstalled, `${program} is not on PATH`);
    return body();
  };
  test(name, run, { skip: skip || (!isInstalled && process.env.AXF_TEST_TOOLS !== 'required') });
}
