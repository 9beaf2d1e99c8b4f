// Any value in any placeholder arrives exactly, or is refused before anything runs.
import { awkwardWords } from '../support/awkward-words';
import { assert, once, posixTest, succeeded } from '../support/rig';
import { builtModule } from '../support/short-form';

// printf is quicker to start than Node, and a NUL cannot be in a word.
const PRINT = "printf '%s\\0'";
const args = { a: 'string' };
const inner = (step) => ({ sideEffects: 'read', args, steps: [{ ...step, as: 'out' }] });
/** With the words that the value `V` must give, and whether one that starts with `-` is refused. */
const PLACES = {
  word: [{ run: `${PRINT} {a}`, args }, ['V'], true],
  joined: [{ run: `${PRINT} --x={a} "<{a} {a}>"`, args }, ['--x=V', '<V V>'], false],
  leading: [{ run: `${PRINT} {a}.txt`, args }, ['V.txt'], true],
  group: [{ run: `${PRINT} [x {a}]`, args: { 'a?': 'string' } }, ['x', 'V'], true],
  dashes: [{ run: `${PRINT} -- {a}`, args }, ['--', 'V'], false],
  variable: [{ run: 'printenv -0 X', env: { X: '{a}' }, args }, ['V'], false],
  script: [{ script: `${PRINT} "$ARG_A"`, args }, ['V'], true],
  inline: [inner({ run: `${PRINT} {a}` }), ['V'], true],
  passed: [inner({ call: 'dashes', args: { a: '{{{a}}}' } }), ['--', '{V}'], false],
  output: [
    {
      ...inner({}),
      steps: [
        { run: 'printf %s. ={a}', as: 'first' },
        { run: `${PRINT} {first}`, as: 'out' },
      ],
    },
    ['=V.'],
    false,
  ],
};
const project = once(() =>
  builtModule(
    Object.fromEntries(Object.entries(PLACES).map(([name, [fields]]) => [name, fields])),
    {
      vars: { flag: 'x' },
    },
  ),
);
const PLACEHOLDERS = ['{a}', '{flag}', '{root}', '{{', '$&', '-', '--', 'a\0b', '\ud800'];

for (const [name, [, words, refusesDash]] of Object.entries(PLACES)) {
  posixTest(`a value in ${name}`, async () => {
    const values = [...(await awkwardWords(60)), ...PLACEHOLDERS];
    const { stdout } = await succeeded(
      (await project()).script(`const results = [];
        for (const a of ${JSON.stringify(values)})
          results.push(await capabilities.${name}({ a }).then((data) => data.out ?? data, ({ code }) => ({ code })));
        console.log(JSON.stringify(results));`),
    );
    for (const [index, result] of JSON.parse(stdout).entries()) {
      const value = values[index];
      const mustRefuse =
        value.includes('\0') || !value.isWellFormed() || (refusesDash && /^-./s.test(value));
      if (mustRefuse || (result.code && value === '-'))
        assert.match(
          `${result.code}`,
          /^(unsafe_argument|invalid_args)$/,
          JSON.stringify([value, result]),
        );
      else
        assert.equal(
          result,
          words.map((word) => `${word.replaceAll('V', () => value)}\0`).join(''),
          JSON.stringify([value, result]),
        );
    }
  });
}
