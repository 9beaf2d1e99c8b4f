// The wording of every reason why a plan cannot start.
import type { LaunchPlan, Problem } from '../base/api';
import { messageOf } from '../base/errors';
import type { Host } from '../base/host';
import type { RootedFile } from '../catalog/target';
import { readShebang } from './shebang';

export function missingCwd({ cwd }: LaunchPlan, host: Host): Problem {
  const state = host.probe(cwd) === 'missing' ? 'does not exist' : 'is not a directory';
  return {
    code: 'cwd_not_found',
    message: `the working directory ${cwd} ${state}`,
    hint: "create it, or correct the manifest's `cwd` or the execution root",
  };
}

export function unsetRoot({ path, fromEnv }: RootedFile): Problem {
  return {
    code: 'target_not_found',
    message: `${fromEnv} is not set, so ${path} cannot be found`,
    hint: `set ${fromEnv} to the folder that holds it, or give the target a \`fallbackRoot\``,
  };
}

export function missingTarget({ targetPath, targetSource }: LaunchPlan): Problem {
  const variable = /^env:(.*)/.exec(targetSource ?? '')?.[1];
  return {
    code: 'target_not_found',
    message: `the target ${targetPath} does not exist`,
    hint: variable
      ? `${variable} is set, so no fallback applies: correct or unset it`
      : 'build or restore the file, or correct `target.path`',
  };
}

export function missingModule(file: string): Problem {
  return {
    code: 'target_not_found',
    message: `the handler's module ${file} does not exist`,
    hint: 'build or restore the file, or correct `module`',
  };
}

export function notOnPath(command: string): Problem {
  return {
    code: 'command_not_found',
    message: `\`${command}\` was not found on PATH`,
    hint: /\s/.test(command)
      ? '`command` is one program and no shell splits it: put its words in `args`'
      : `install ${command}, or add its folder to PATH`,
  };
}

export function unrunnable(path: string, plan: LaunchPlan, host: Host): Problem {
  const kind = host.probe(path);
  if (kind === 'missing') {
    if (plan.commandSource === 'target') return missingTarget(plan);
    const hint = 'install it, or correct the path in the manifest';
    return { code: 'command_not_found', message: `the command ${path} does not exist`, hint };
  }
  if (kind === 'directory') {
    return { code: 'launch_failed', message: `${path} is a directory`, hint: 'name a file in it' };
  }
  const makeExecutable = host.platform === 'win32' ? '' : 'run `chmod +x` on it, or ';
  return {
    code: 'launch_failed',
    message: `${path} is not executable`,
    hint: `${makeExecutable}give the target a \`launcher\``,
  };
}

/** Node blames the command itself when its `#!` line is at fault. */
export function shebangProblem(file: string, host: Host): Problem | undefined {
  const shebang = readShebang(file, host);
  if (!shebang) return undefined;
  const { interpreter, viaEnv } = shebang;
  if ((viaEnv ?? interpreter).endsWith('\r')) {
    return {
      code: 'launch_failed',
      message: `the #! line of ${file} ends in CRLF, so its interpreter is not found`,
      hint: 'save it with LF line ends, and keep them with `eol=lf` in .gitattributes',
    };
  }
  if (!interpreter.startsWith('/') || host.probe(interpreter) !== 'missing') return undefined;
  return missingInterpreter(interpreter, file);
}

export function missingInterpreter(interpreter: string, file: string): Problem {
  return {
    code: 'launch_failed',
    message: `the interpreter ${interpreter}, named by the #! line of ${file}, was not found`,
    hint: 'install it, or give the target a `launcher`',
  };
}

export function spawnProblem(error: unknown, file: string, host: Host): Problem {
  const { code } = error as NodeJS.ErrnoException;
  if (code === 'E2BIG' || code === 'ENAMETOOLONG') {
    return {
      code: 'unsafe_argument',
      message: `the command and its arguments are longer than this system can pass to a process (${code})`,
      hint: 'an author can send the large value through `{ "stdin": true }`, or move a long `script` into a file',
    };
  }
  const cause = code === 'ENOENT' ? shebangProblem(file, host) : undefined;
  return cause ?? { code: 'launch_failed', message: `${file} did not start: ${messageOf(error)}` };
}

export const NO_GIT_BASH: Problem = {
  code: 'command_not_found',
  message: 'a `script` needs the bash of Git for Windows, which was not found',
  hint: 'install Git for Windows, or give the capability a `run` line under `platforms.windows`',
};
