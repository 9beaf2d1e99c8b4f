// The one fake Host, so that any machine can plan for POSIX, Windows or WSL.
import { pathsOf } from '../../runtime/base/host';

/** The content of a program. A text that starts with `#!` is executable too. */
export const PROGRAM = '\x7fELF';

/** `files` maps absolute paths to text; their folders exist too. `links` maps a path to another. */
export function fakeHost({
  platform = 'linux',
  files = {},
  folders = [],
  links = {},
  ...given
} = {}) {
  const isWindows = platform === 'win32';
  const { sep, normalize, resolve } = pathsOf({ platform });
  const at = (name) => (isWindows ? `C:\\${name}` : `/${name}`);
  const values = {
    projectRoot: at('project'),
    executionRoot: at('checkout'),
    cwd: at('caller'),
    installRoot: at('axf'),
    env: { PATH: at('bin') },
    ...given,
  };
  const realPath = (path) => {
    const link = Object.keys(links).find((from) => `${path}${sep}`.startsWith(from + sep));
    return link === undefined ? path : realPath(links[link] + path.slice(link.length));
  };
  const keyOf = (path) =>
    isWindows ? resolve(realPath(path)).toLowerCase() : normalize(realPath(path));
  const texts = new Map(Object.entries(files).map(([path, text]) => [keyOf(path), text]));
  const roots = [values.projectRoot, at('checkout'), values.cwd];
  const known = [...texts.keys(), ...[...folders, ...roots].map(keyOf)];
  const readText = (path) => texts.get(keyOf(path));
  const probe = (path) => {
    const text = readText(path);
    if (text === undefined) {
      const isFolder = known.some((other) => (other + sep).startsWith(keyOf(path) + sep));
      return isFolder ? 'directory' : 'missing';
    }
    return isWindows || text === PROGRAM || /^\uFEFF?#!/.test(text) ? 'executable' : 'file';
  };
  const frameworkRoot = () => values.installRoot;
  return { ...values, platform, frameworkRoot, probe, readText, readHead: readText, realPath };
}
