import { posix } from 'node:path';
import type { Host } from '../../../runtime/base/host';
import { isWithin } from '../../../runtime/base/host';

export interface Wsl {
  version: 1 | 2;
  /** Where Windows drives are mounted, as far as the mount table says. */
  drives: string[];
  isOnWindows(path: string): boolean;
}

interface Mount {
  folder: string;
  isDrive: boolean;
}

const CONTAINER_FILES = ['/.dockerenv', '/run/.containerenv'];
const INTEROP_FILES = [
  '/proc/sys/fs/binfmt_misc/WSLInterop',
  '/proc/sys/fs/binfmt_misc/WSLInterop-late',
  '/run/WSL',
];
/** WSL's own shared folders, which are no drives whatever their file system. */
const WSL_FOLDERS = /^\/(mnt\/wslg?|usr\/lib\/wsl)(\/|$)/;

export function detectWsl(host: Host): Wsl | undefined {
  // A container shares its host's kernel, and with it the kernel's name.
  if (host.platform !== 'linux' || isContainer(host)) return undefined;
  const release = host.readText('/proc/sys/kernel/osrelease') ?? '';
  const isWsl =
    /Microsoft|microsoft-standard/.test(release) ||
    INTEROP_FILES.some((file) => host.probe(file) !== 'missing');
  if (!isWsl) return undefined;

  const mounts = readMounts(host);
  const drives = mounts.filter(({ isDrive }) => isDrive).map(({ folder }) => folder);
  // The deepest mount decides, and of two on one folder the later.
  const deepestFirst = mounts.toReversed().sort((a, b) => b.folder.length - a.folder.length);
  const isOnWindows = (path: string): boolean => {
    const mount = deepestFirst.find(({ folder }) => isWithin(folder, path, posix));
    return mount ? mount.isDrive : drives.length === 0 && /^\/mnt\/[a-z](\/|$)/.test(path);
  };
  // Only WSL 2 can run a kernel of another name.
  return { version: release.includes('Microsoft') ? 1 : 2, drives, isOnWindows };
}

function isContainer({ env, probe, readText }: Host): boolean {
  return (
    CONTAINER_FILES.some((file) => probe(file) !== 'missing') ||
    // systemd counts WSL itself as a kind of container.
    Boolean(env.container && env.container !== 'wsl') ||
    Boolean(env.KUBERNETES_SERVICE_HOST) ||
    /docker|kubepods|libpod|lxc/.test(readText('/proc/1/cgroup') ?? '')
  );
}

/** Every mount but the root. */
function readMounts(host: Host): Mount[] {
  return (host.readText('/proc/mounts') ?? '').split('\n').flatMap((line) => {
    const [, escaped, type, ...options] = line.split(' ');
    if (escaped === undefined || escaped === '/') return [];
    const folder = escaped.replace(/\\([0-7]{3})/g, (_, code) =>
      String.fromCharCode(Number.parseInt(code, 8)),
    );
    const isShared =
      type === 'drvfs' ||
      type === 'virtiofs' ||
      (type === '9p' && options.join(' ').includes('aname=drvfs'));
    return [{ folder, isDrive: isShared && !WSL_FOLDERS.test(folder) }];
  });
}
