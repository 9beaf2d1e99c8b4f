import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Ships the licence of each package that is bundled into dist/. */
export function writeLicences(root: string, inputs: string[]): void {
  const folders = inputs.flatMap(
    (input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? [],
  );
  const notices = [...new Set(folders)].sort().map((folder) => {
    const read = (name: string): string => readFileSync(join(root, folder, name), 'utf8');
    const { name, version, license } = JSON.parse(read('package.json'));
    const file = readdirSync(join(root, folder)).find((candidate) =>
      /^licen[cs]e/i.test(candidate),
    );
    return `${name} ${version} (${license})\n\n${file ? read(file).trim() : ''}\n`;
  });
  writeFileSync(
    join(root, 'dist/THIRD-PARTY-LICENCES.txt'),
    notices.join(`\n${'-'.repeat(72)}\n\n`),
  );
}
