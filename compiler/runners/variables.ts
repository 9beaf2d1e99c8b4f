// Variables of make and Task reach them through the environment, which needs no quoting.
import type { TaskParameter } from './reader';

const AMBIENT =
  /^(PATH|HOME|USER|USERNAME|USERPROFILE|PWD|SHELL|TERM|LANG|TMPDIR|TEMP|OS|CI|UID|GID|EDITOR|GOPATH|GOBIN|VIRTUAL_ENV|NODE_OPTIONS|PYTHONPATH|BASH_ENV|(AXF|LD|DYLD|XDG|GITHUB)_\w+)$/i;

/** It describes the machine or steers every program on it, so it is no argument of one task. */
export function isAmbient(name: string): boolean {
  return AMBIENT.test(name) && (name === name.toUpperCase() || /^axf_/i.test(name));
}

const STEERING =
  /^(PATH|HOME|SHELL|BASH_ENV|IFS|PS4|PROMPT_COMMAND|CC|CXX|LD|MAKE\w*|\w*(EDITOR|PAGER|ASKPASS|_COMMAND|_WRAPPER)|GIT_(SSH|EXEC_PATH|CONFIG\w*|EXTERNAL_DIFF)|NODE_(OPTIONS|PATH)|PYTHON(PATH|HOME|STARTUP)|PERL5\w+|RUBY(OPT|LIB)|_?JAVA_\w*OPTIONS|(AXF|LD|DYLD)_\w+)$/;

/** Whoever sets it can make other programs run code. */
export function steersPrograms(name: string): boolean {
  return STEERING.test(name);
}

export function variableParameter(name: string, details: Partial<TaskParameter>): TaskParameter {
  return { name, delivery: { env: name }, description: `Sets ${name}`, ...details };
}
