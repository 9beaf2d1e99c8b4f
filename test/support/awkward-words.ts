import * as fc from 'fast-check';
import { succeeded } from './rig';

const PIECES = [
  ...' \t"\'`\\/%!^&|<>()[]{};,=:$@#*?~+.-_ab1é漢–',
  ...[
    '😀',
    '\\\\',
    '\\"',
    '""',
    '--',
    '%PATH%',
    '%*',
    '%1',
    '!OS!',
    '$HOME',
    '$(x)',
    '$true',
    '&echo X',
  ],
];

/** Words that shells and launchers get wrong: the known ones, then seeded mixes of their parts. */
export async function awkwardWords(count) {
  const known = [
    '',
    '"&echo X',
    'dir\\',
    'next',
    'a\\\\',
    'a" & echo X & "b',
    '007',
    '--%',
    '--k=a:b',
    '–-%',
    '-a ',
    'a\nb',
    'a\r',
  ];
  const word = fc.string({ unit: fc.constantFrom(...PIECES), minLength: 1, maxLength: 8 });
  return [
    ...known,
    ...(await fc.sample(fc.noBias(word), { seed: 3, numRuns: count - known.length })),
  ];
}

/**
 * Sends every word that the wrapper `name` does not refuse, several to a call, and asserts that
 * each arrives exactly. Returns those that it refused.
 */
export async function sendExactlyOrRefuse(project, name, wordsPerCall) {
  const words = await awkwardWords(500);
  const { stdout } = await succeeded(
    project.write({ [`${name}.words.json`]: words }).script(`
      const { readFileSync } = await import('node:fs');
      const [accepted, refused] = [[], []];
      for (const word of JSON.parse(readFileSync('${name}.words.json', 'utf8'))) {
        try {
          capabilities.${name}.plan({ words: [word] });
          accepted.push(word);
        } catch (error) {
          assert.equal(error.code, 'unsafe_argument');
          refused.push(word);
        }
      }
      while (accepted.length > 0) {
        const words = accepted.splice(0, ${wordsPerCall});
        assert.deepEqual(JSON.parse(await capabilities.${name}({ words })), words);
      }
      console.log(JSON.stringify(refused));`),
  );
  return JSON.parse(stdout);
}
