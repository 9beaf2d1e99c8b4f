// Wine 10 cannot make a junction, so where the rig links the package into a project, it is copied.
import fs from 'node:fs';
import { join } from 'node:path';

fs.symlinkSync = (repository, folder) => {
  fs.mkdirSync(join(folder, 'dist'), { recursive: true });
  const bundles = fs.readdirSync(join(repository, 'dist')).filter((name) => name.endsWith('.js'));
  for (const name of ['package.json', ...bundles.map((bundle) => `dist/${bundle}`)])
    fs.copyFileSync(join(repository, name), join(folder, name));
};
