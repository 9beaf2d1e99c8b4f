// Windows folders on PATH are normal. Only what resolves to one of them is worth a warning.
import { posix } from 'node:path';
import { isWithin } from '../../../runtime/base/host';
import { findOnPath } from '../../../runtime/plan/lookup';
import type { CapabilityCheck } from './check-capabilities';
import type { ExaminedHost } from './examined-host';
import type { Symptom } from './symptom';
import type { Wsl } from './wsl';

const INSTALL_NODE = 'install Node.js inside this distribution';
const INSTALL_AXF = "install axf-compiler with this distribution's own npm";
/** lex is an optional companion, so like the others it is reported only when it is found. */
const TOOLS: Record<string, string> = {
  axf: INSTALL_AXF,
  node: INSTALL_NODE,
  npm: `${INSTALL_NODE}, with its npm`,
  lex: 'install lex inside this distribution',
};
const CONVENTIONAL_ENTRY = '/srv/axf/bin/axf.js';

export function checkWsl(wsl: Wsl, checks: CapabilityCheck[], host: ExaminedHost): Symptom[] {
  const crosses = (path: string): boolean => wsl.isOnWindows(host.realPath(path));
  const shown = (path: string): string =>
    host.realPath(path) === path ? path : `${path}, which leads to ${host.realPath(path)}`;
  const findings: Symptom[] = [];
  const warn = (code: string, message: string, fix: string, capabilities: string[] = []): void => {
    findings.push({ severity: 'warning', code, message, fix, capabilities });
  };

  const warnOfProgram = (file: string, ids?: string[]): void => {
    const name = posix.basename(file);
    const native = (host.env.PATH ?? '')
      .split(':')
      .map((folder) => findOnPath(name, host, { PATH: folder })?.file)
      .find((other) => other !== undefined && !crosses(other));
    const install = Object.hasOwn(TOOLS, name)
      ? TOOLS[name]
      : `install a Linux build of ${name} inside this distribution`;
    const fix = native
      ? `put ${posix.dirname(native)} before ${posix.dirname(file)} on PATH`
      : `${install}, and put its folder before ${posix.dirname(file)} on PATH`;
    warn('wsl_windows_command', `\`${name}\` is on a Windows drive: ${shown(file)}`, fix, ids);
  };
  const isInProject = (path: string): boolean =>
    isWithin(host.projectRoot, path, posix) && crosses(host.projectRoot);

  for (const name of Object.keys(TOOLS)) {
    const file = findOnPath(name, host, host.env)?.file;
    if (file && crosses(file)) warnOfProgram(file);
  }
  for (const { id, resolvedCommand, targetPath } of checks) {
    for (const file of new Set([resolvedCommand, targetPath])) {
      if (file === null || !crosses(file)) continue;
      if (isInProject(file)) {
        const message = `the project's own scripts are on a Windows drive, in ${shown(host.projectRoot)}`;
        const fix = 'clone the project into the Linux file system, such as under your home folder';
        warn('wsl_windows_target', message, fix, [id]);
      } else if (file === targetPath) {
        const fix =
          'keep a copy in the Linux file system, and point the target or its variable there';
        warn('wsl_windows_target', `a target is on a Windows drive: ${shown(file)}`, fix, [id]);
      } else {
        warnOfProgram(file, [id]);
      }
    }
  }

  const install = host.frameworkRoot();
  const hasNativeEntry =
    !crosses(install) ||
    (host.probe(CONVENTIONAL_ENTRY) !== 'missing' && !crosses(CONVENTIONAL_ENTRY));
  if (!hasNativeEntry) {
    warn(
      'wsl_no_native_entry',
      `axf has no entry point in the Linux file system: this one is in ${shown(install)}`,
      `${INSTALL_AXF}, or provide ${CONVENTIONAL_ENTRY}`,
    );
  }
  return findings;
}
