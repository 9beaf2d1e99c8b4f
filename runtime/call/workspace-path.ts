import { followLinks } from '../base/follow-links';
import { isWithin } from '../base/host';

/** Where `path` leads for a process in `cwd`; undefined when that is outside `root`. It need not exist yet. */
export function destinationWithin(root: string, cwd: string, path: string): string | undefined {
  try {
    const destination = followLinks(followLinks(cwd, cwd), path);
    return isWithin(followLinks(cwd, root), destination) ? destination : undefined;
  } catch {
    return undefined;
  }
}
