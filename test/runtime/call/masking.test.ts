// What axf prints or sends holds no secret that it could have known.
import * as fc from 'fast-check';
import { Mask } from '../../../runtime/call/mask';
import { withServer } from '../../support/mcp';
import { testWith } from '../../support/needs-program';
import { javascript } from '../../support/processes';
import {
  argsSchema,
  assert,
  built,
  manifest,
  manifests,
  once,
  succeeded,
  test,
} from '../../support/rig';

const withToken = (id, command, option, fields = {}) =>
  manifest(id, {
    executionTarget: { command, args: [option] },
    argsSchema: argsSchema({
      code: { type: 'string' },
      token: { type: 'string', writeOnly: true },
    }),
    argMap: { code: { position: 0 }, token: { env: 'T' } },
    ...fields,
  });
const project = once(async () => {
  const made = await built({
    'axf.workspace.json': { secretEnv: ['PIN', 'VAULT_*'] },
    ...manifests(
      javascript(),
      javascript('workspace.bytes', { outputModes: ['bytes'] }),
      withToken('workspace.node', 'node', '-e'),
      withToken('workspace.python', 'python3', '-c'),
      manifest('workspace.outer', { executionTarget: { module: 'outer.mjs', handler: 'outer' } }),
    ),
    'outer.mjs': `import { capabilities } from './generated/index.mjs';
      export async function outer() {
        const one = await capabilities.node({ code: 'console.log(process.env.T)', token: 'inner-secret-1' });
        const two = await capabilities.js({ code: 'console.log(process.env.API_KEY)' }, { env: { API_KEY: 'inner-secret-2' } });
        throw new Error(one + two);
      }`,
  });
  return made.link();
});

test('over MCP, variables that are listed or that look secret are masked, and plain ones are not', async () => {
  const secret = {
    STRIPE_KEY: 'sk_live_4eC39Hq',
    PGPASSWORD: 'hunter2hunter2',
    npm_authToken: 'npm_abcdef123',
    PIN: '4711',
    VAULT_ROLE: 'admin',
  };
  const plain = {
    KEYBOARD: 'de-latin1',
    MONKEY: 'capuchin-7',
    SHORT_KEY: 'a1b2c3',
    DB_PASSWORD: 'postgres',
    DEV_URL: 'pg://postgres:postgres@h/d',
  };
  const env = { ...secret, ...plain, DB_URL: 'pg://app:p%40ss-w0rd@db/app' };
  const code = `for (const name of ${JSON.stringify(Object.keys(env))}) console.log(process.env[name]); console.error('p@ss-w0rd')`;
  const made = await project();
  await withServer(made, { env }, async ({ call, received }) => {
    const { outcome } = await call('js', { code });
    assert.deepEqual(outcome.data.split('\n'), [
      ...Array(5).fill('***'),
      ...Object.values(plain),
      'pg://app:***@db/app',
      '',
    ]);
    assert.deepEqual([outcome.masked, outcome.stderr], [true, '***\n']);
    assert.equal((await call('js', { code: 'console.log(1)' })).outcome.masked, undefined);
    assert.match(
      (await call('js', { code: 'throw process.env.STRIPE_KEY' })).outcome.stderr,
      /\*\*\*/,
    );
    const bytes = await call('bytes', {
      code: 'process.stdout.write(Buffer.from([255])); process.stdout.write(process.env.STRIPE_KEY)',
    });
    assert.deepEqual(
      [Buffer.from(bytes.outcome.data, 'base64').toString('latin1'), bytes.outcome.masked],
      ['\xff***', true],
    );

    const lines = [];
    const slow =
      'console.log("key " + process.env.STRIPE_KEY); const wait = setInterval(() => fs.existsSync("go") && clearInterval(wait), 20)';
    const onprogress = ({ message }) =>
      message.startsWith('key') && lines.push(message) && made.write({ go: '' });
    await call('js', { code: slow }, { onprogress });
    assert.equal(lines[0], 'key ***');
    assert.ok(!JSON.stringify(received).includes(secret.STRIPE_KEY));
  });
  assert.equal(
    (await made.json(['run', 'js', 'console.log(process.env.STRIPE_KEY)'], { env })).data,
    `${secret.STRIPE_KEY}\n`,
  );
});

test('a call’s mask grows with the secrets of the calls inside it', async () => {
  const made = await project();
  assert.match((await made.json('run outer')).error.message, /failed: \*\*\*\ninner-secret-2\n$/);
  const { outcome } = await withServer(made, {}, ({ call }) => call('outer'));
  assert.match(outcome.error.message, /failed: \*\*\*\n\*\*\*\n$/);
});

const TOKEN = 'Zq9 é<a>&\'"/+~*\\😀Xw7';
const KEY = '-----BEGIN KEY-----\r\nMIIEvQIBADANBg\r\nkqhkiG9w0BAQEF\r\n-----END KEY-----\r\n';

async function stderrOf(name, code, token) {
  const outcome = await (await project()).json([
    'run',
    name,
    '--args',
    JSON.stringify({ code, token }),
  ]);
  assert.ok(outcome.ok, outcome.stderr);
  return outcome.stderr.replaceAll('\r', '');
}

test('a secret is masked in a success’s stderr, however JavaScript or Go would spell it', async () => {
  const code = `const t = process.env.T; for (const text of [
    new URLSearchParams({ t }).toString(), encodeURIComponent(t), JSON.stringify(JSON.stringify(t)), util.inspect(t).slice(1, -1),
    JSON.stringify(t).replace(/[<>&]/g, (c) => '\\\\u00' + c.charCodeAt(0).toString(16)), Buffer.from(t).toString('base64'),
  ]) console.error(text)`;
  assert.equal(await stderrOf('node', code, TOKEN), 't=***\n***\n"\\"***\\""\n***\n"***"\n***\n');
  const prefixed =
    'for (const line of process.env.T.trim().split("\\r\\n")) console.error("log: " + line)';
  assert.equal(await stderrOf('node', prefixed, KEY), 'log: ***\n'.repeat(4));
  assert.match(
    await stderrOf('node', 'console.error(btoa("user:" + process.env.T))', 'abcdefgh12345678'),
    /^dXNlcjp\*\*\*.{0,3}\n$/,
  );
});

testWith('python3', 'and however Python would', async () => {
  const code = `import json, os, sys; from urllib.parse import quote, quote_plus; t = os.environ['T']
print(json.dumps(t), quote(t), quote_plus(t), repr(t), file=sys.stderr)`;
  assert.equal(await stderrOf('python', code, TOKEN), `"***" *** *** '***'\n`);
});

test('callbacks get masked text even when a secret comes in pieces, and `data` is left alone', async () => {
  const code = `const bytes = Buffer.from('a ' + process.env.T + ' b Zq'); let at = 0;
    const timer = setInterval(() => at < bytes.length ? [1, 2].map((fd) => fs.writeSync(fd, bytes, at, 1)) && at++ : clearInterval(timer), 2)`;
  await succeeded(
    (await project()).script(`
      const [token, seen] = [${JSON.stringify(TOKEN)}, ['', '']];
      const options = { onStdout: (text) => (seen[0] += text), onStderr: (text) => (seen[1] += text) };
      const { data, stderr } = await capabilities.node.attempt({ code: ${JSON.stringify(code)}, token }, options);
      assert.deepEqual([...seen, stderr, data], ['a *** b Zq', 'a *** b Zq', 'a *** b Zq', 'a ' + token + ' b Zq']);`),
  );
});

test('however a stream is cut, it hides what the whole text would, overlapping secrets too', async () => {
  const text = (maxLength) =>
    fc.string({ unit: fc.constantFrom('a', 'b', '\n'), minLength: 1, maxLength });
  const runsAsOne = (masked) => masked.replace(/\*+/g, '*');
  await fc.assert(
    fc.property(
      fc.array(text(5), { minLength: 1, maxLength: 3 }),
      fc.array(text(4)),
      (secrets, pieces) => {
        const mask = new Mask().add(secrets);
        const stream = mask.stream();
        const streamed = pieces.map((piece) => stream.push(piece)).join('') + stream.end();
        assert.equal(runsAsOne(streamed), runsAsOne(mask.text(pieces.join(''))));
        assert.ok(secrets.every((secret) => !streamed.includes(secret)));
      },
    ),
    { seed: 15, numRuns: 2000 },
  );
});
