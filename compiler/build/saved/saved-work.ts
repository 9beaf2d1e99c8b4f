// Kept work lies in two files, so that a small edit writes only the small one.
import { CompileCache, type KeptWork } from '../cache';
import { readSaved, writeSaved } from './saved-file';

/** Past this share of new or unused pieces, the large file is written again. */
const MOST_CHANGED = 0.1;

/** A cache that starts with the project's saved work, and what saves it after a build. */
export function openSavedWork(projectRoot: string): { cache: CompileCache; save(): void } {
  const settled = readSaved<KeptWork>(projectRoot, 'work') ?? {};
  const cache = new CompileCache({
    ...settled,
    ...readSaved<KeptWork>(projectRoot, 'recent-work'),
  });
  const save = (): void => {
    const all = Object.entries(cache.keptWork);
    const recent = all.filter(([key]) => !(key in settled));
    const unused = Object.keys(settled).length - (all.length - recent.length);
    const isSmall = recent.length + unused <= all.length * MOST_CHANGED;
    if (!isSmall) writeSaved(projectRoot, 'work', cache.keptWork);
    writeSaved(projectRoot, 'recent-work', isSmall ? Object.fromEntries(recent) : {});
  };
  return { cache, save };
}
