// Variables of make and Task reach them through the environment, which needs no quoting.
import type { TaskParameter } from './reader';

const AMBIENT =
  /^(PATH|HOME|USER|USERNAME|USERPROFILE|PWD|SHELL|TERM|LANG|TMPDIR|TEMP|OS|CI|UID|GID|EDITOR|GOPATH|GOBIN|VIRTUAL_ENV|NODE_OPTIONS|PYTHONPATH|BASH_ENV|(AXF|LD|DYLD|XDG|GITHUB)_\w+)$/i;

/** It describes the machine or steers every program on it, so it is no argument of one task. */
export function isAmbient(name: string): boolean {
  return AMBIENT.test(name) && (name === name.toUpperCase() || /^axf_/i.test(name));
}

export function variableParameter(name: string, details: Partial<TaskParameter>): TaskParameter {
  return { name, delivery: { env: name }, description: `Sets ${name}`, ...details };
}
