// The words that put a command under each kind of sandbox.
import type { SandboxPlan } from '../../base/api';

/** The null and terminal devices of Linux. */
export const DEVICES = ['/dev/null', '/dev/zero', '/dev/full', '/dev/tty', '/dev/ptmx', '/dev/pts'];

const SEATBELT_RULES = [
  '(version 1)',
  '(allow default)',
  '(deny file-write*)',
  '(allow file-write-data (regex #"^/dev/(null|zero|tty[a-z0-9]*|ptmx|dtracehelper|fd/[0-9]+)$"))',
];

/** What comes between the launcher and the command. `paths` exist, and may be written. */
export function launcherWords(kind: SandboxPlan['kind'], paths: readonly string[]): string[] {
  if (kind === 'landlock') return ['--ro', '/', ...paths.flatMap((path) => ['--rw', path]), '--'];
  // Paths are parameters, so that none can become a part of the rules.
  const names = paths.map((_, index) => `WRITABLE_${index}`);
  const rules = [
    ...SEATBELT_RULES,
    ...names.map((name) => `(allow file-write* (subpath (param "${name}")))`),
    ...names.map((name) => `(deny file-write-unlink (literal (param "${name}")))`),
  ];
  return [
    ...['-p', rules.join('\n')],
    ...names.flatMap((name, index) => ['-D', `${name}=${paths[index]}`]),
    '--',
  ];
}
