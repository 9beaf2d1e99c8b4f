// Standard input, redirection and jobs, at their edges.
import { readdirSync } from 'node:fs';
import { assertGone, pidsIn, printedPids } from '../../support/processes';
import { assert, once, posixTest, succeeded, test } from '../../support/rig';
import { sandboxTest } from '../../support/sandbox';
import { SERVER, serves } from '../../support/services';
import { builtModule } from '../../support/short-form';

const code = { script: 'eval "$ARG_CODE"', args: { code: 'string' } };
const project = once(() =>
  builtModule(
    {
      sh: code,
      hash: { run: 'cksum' },
      fed: {
        executionTarget: { command: 'cat' },
        args: { 'text?': 'string' },
        argMap: { text: { stdin: true } },
      },
      where: { run: 'pwd' },
      say: { executionTarget: { handler: 'echo.say' }, args: { message: 'string' } },
      noisy: { script: 'echo noise; echo warned >&2' },
      packed: { run: 'cat', needs: ['noisy'], finally: ['noisy'] },
      both: {
        sideEffects: 'read',
        steps: [{ run: 'echo one' }, { run: 'echo hidden', as: 'x' }, { run: 'echo two {x}' }],
      },
      parsed: { run: 'false', outputModes: ['json'] },
      mixed: {
        sideEffects: 'read',
        steps: ['where', { call: 'say', args: { message: 'said\n' } }, { run: 'echo last' }],
      },
      web: serves('web', 0),
      visit: { run: 'true', needs: ['web'], sideEffects: 'write' },
      chatty: {
        script:
          'echo up; head -c 40000000 /dev/zero; echo; echo last; touch "$TMPDIR/chatted"; sleep 99',
        service: { readyWhen: { output: 'up' } },
      },
      quits: { script: 'exit 3', service: { readyWhen: { output: 'up' } } },
    },
    {},
    { ...SERVER, 'sub/.keep': '' },
  ),
);
const PRELUDE = `
  import fs from 'node:fs';
  import { PassThrough, Readable, Writable } from 'node:stream';
  import { buffer, text } from 'node:stream/consumers';
  import { setTimeout as sleep } from 'node:timers/promises';
  const { sh, hash } = capabilities;
  const all = async (lines) => { const found = []; for await (const line of lines) found.push(line); return found; };
  const ENDLESS = 'echo pids $$ >> pids.txt; exec yes';`;

/** The script must end by itself, print no warning, and leave none of its processes. */
async function passes(body, { stderr = '', ...options } = {}) {
  const here = (await project()).write({ 'pids.txt': '' });
  const result = await succeeded(here.script(`${PRELUDE}\n${body}`, options));
  assert.match(result.stderr, stderr || /^$/);
  if (body.includes('ENDLESS')) assertGone(pidsIn(here.read('pids.txt')));
  return result;
}

posixTest('stdin takes text, bytes and streams, and is refused where it would be lost', () =>
  passes(`
    const cat = (stdin) => sh({ code: 'cat' }, { stdin });
    assert.deepEqual(
      [await cat('é\\r\\n'), await cat(''), await cat(Buffer.from('b')), await cat(Readable.from(['a', 'b'])), await cat(new Blob(['web']).stream())],
      ['é\\r\\n', '', 'b', 'ab', 'web'],
    );
    assert.equal(await sh({ code: 'echo unread' }, { stdin: Buffer.alloc(5e6) }), 'unread\\n');
    assert.equal(await capabilities.fed({}, { stdin: 'option' }), 'option');
    const spent = Readable.from(['a']);
    await cat(spent);
    for (const call of [
      capabilities.fed.attempt({ text: 'a' }, { stdin: 'b' }),
      capabilities.both.attempt({}, { stdin: 'b' }),
      capabilities.say.attempt({ message: 'a' }, { stdin: 'b' }),
      ...[5, null, {}, spent].map((stdin) => hash.attempt({}, { stdin })),
      ...['pipe', { file: '' }, { file: 'a', append: true }, 5, null].map((stdout) => hash.attempt({}, { stdout })),
    ])
      assert.equal((await call).error?.code, 'invalid_usage');
    assert.equal((await hash.attempt({}, { stdin: '\\ud800' })).error.code, 'unsafe_argument');`),
);

posixTest(
  'a file is written whole or not at all, and a log is kept after a failure too',
  async () => {
    await passes(`
    fs.mkdirSync('files');
    const file = 'files/out.bin', read = (name) => fs.readFileSync(name, 'latin1');
    assert.equal(await sh({ code: "printf '\\\\377'; head -c 80000000 /dev/zero" }, { stdout: { file } }), undefined);
    assert.equal(fs.statSync(file).size, 80_000_001);
    fs.writeFileSync(file, 'old');
    fs.chmodSync(file, 0o751);
    fs.symlinkSync('out.bin', 'files/link');
    for (const [code, options] of [['echo part; exit 1'], ['echo part; sleep 9', { timeoutMs: 300 }], [5]])
      assert.equal((await sh.attempt({ code }, { stdout: { file }, ...options })).ok, false);
    assert.equal(read(file), 'old');
    await sh({ code: 'cat files/out.bin; echo er' }, { stdout: { file: 'files/link' } });
    assert.deepEqual([read(file), fs.statSync(file).mode & 0o777, fs.lstatSync('files/link').isSymbolicLink()], ['older\\n', 0o751, true]);

    const log = { file: 'files/log' };
    const { stderr } = await sh.attempt({ code: 'echo a; echo b >&2; echo c; exit 1' }, { stdout: log, stderr: log });
    assert.deepEqual([read(log.file), stderr], ['a\\nb\\nc\\n', '']);
    await sh({ code: 'echo gone' }, { stdout: { file: '/dev/null' } });
    for (const name of ['files/no/such', 'files'])
      assert.match((await sh.attempt({ code: 'touch files/ran' }, { stdout: { file: name } })).error.message, /cannot be written/);
    assert.deepEqual(fs.readdirSync('files').sort(), ['link', 'log', 'out.bin']);`);
  },
);

posixTest('a script that is interrupted or exits leaves no half-written file', async () => {
  const here = (await project()).write({ 'half/.keep': '' });
  const call =
    "capabilities.sh({ code: 'echo part; echo pids $$ >&2; sleep 99' }, { stdout: { file: 'half/out' }, onStderr })";
  const running = here.script(
    `const onStderr = (text) => process.stdout.write(text); await ${call};`,
  );
  const pids = await printedPids(running, 1);
  running.child.kill('SIGTERM');
  assert.equal((await running).signal, 'SIGTERM');
  assertGone(pids);
  assert.equal(
    (await here.script(`const onStderr = () => process.exit(4); await ${call};`)).code,
    4,
  );
  assert.deepEqual(readdirSync(here.path('half')), ['.keep']);
});

posixTest(
  '`inherit` shows everything; any other place gets only the call’s own output',
  async () => {
    const { stdout } = await passes(
      `const into = async (name, args, options) => {
      const stdout = new PassThrough(), got = text(stdout);
      assert.equal(await capabilities[name](args, { stdout, ...options }), undefined);
      return got;
    };
    assert.equal(await into('packed', {}, { stdin: 'in' }), 'in');
    assert.equal(await into('both'), 'one\\ntwo hidden\\n');
    assert.equal(await into('say', { message: 'said' }), 'said');
    await capabilities.packed({}, { stdin: 'in\\n', stdout: 'inherit', stderr: 'inherit' });`,
      { stderr: /^warned\nwarned\n$/ },
    );
    assert.equal(stdout, 'noise\nin\nnoise\n');
  },
);

posixTest(
  'a slow consumer holds the command back, and gets every byte, long after the command has exited',
  () =>
    passes(`
    let got = 0, mostWaiting = 0;
    const slow = new Writable({ write(bytes, _, done) {
      got += bytes.length;
      mostWaiting = Math.max(mostWaiting, slow.writableLength);
      setTimeout(done, got > 9_900_000 && got - bytes.length <= 9_900_000 ? 2500 : 2);
    } });
    const outcome = await sh.attempt({ code: 'head -c 10000000 /dev/zero' }, { stdout: slow, maxOutputBytes: 10 });
    assert.deepEqual([outcome.ok, outcome.truncated, got, slow.writableFinished], [true, undefined, 10_000_000, true]);
    assert.ok(mostWaiting < 1_000_000, String(mostWaiting));

    const job = sh.start({ code: 'head -c 90000000 /dev/zero; touch through' });
    const { stdout } = job;
    await sleep(500);
    assert.ok(!fs.existsSync('through'));
    assert.deepEqual([(await buffer(stdout)).length, (await job.result).data], [90_000_000, undefined]);`),
);

posixTest('a destination that fails, closes or stalls ends the command, and the call says so', () =>
  passes(`
    const failing = new Writable({ write: (bytes, _, done) => done(new Error('disk full')) });
    assert.match((await sh.attempt({ code: ENDLESS }, { stdout: failing })).error.message, /stdout could not be written: disk full/);
    const late = new Writable({ write: (bytes, _, done) => done(), final: (done) => done(new Error('no flush')) });
    assert.match((await sh.attempt({ code: 'echo a' }, { stdout: late })).error.message, /no flush/);
    const closing = new Writable({ write: () => setImmediate(() => closing.destroy()) });
    assert.equal((await sh.attempt({ code: ENDLESS }, { stdout: closing })).error.code, 'system_error');
    for (const code of [ENDLESS, 'echo done']) {
      const stalled = new Writable({ write() {} });
      assert.equal((await sh.attempt({ code }, { stdout: stalled, timeoutMs: 300 })).error.code, 'timed_out');
    }
    const controller = new AbortController();
    const aborting = new Writable({ write: () => controller.abort() });
    assert.equal((await sh.attempt({ code: ENDLESS }, { stdout: aborting, signal: controller.signal })).error.code, 'aborted');

    const shared = new PassThrough(), got = text(shared);
    await Promise.all(Array.from({ length: 15 }, (_, n) => sh({ code: 'sleep 0.0' + n + '; echo a' }, { stdout: shared, stderr: shared })));
    assert.equal(await got, 'a\\n'.repeat(15));`),
);

posixTest(
  'a job pipes into another call; a writer that fails is no end of input; a reader may stop early',
  () =>
    passes(`
    const source = sh.start({ code: 'head -c 70000000 /dev/zero' });
    assert.equal((await hash({}, { stdin: source.stdout })).split(' ')[1], '70000000\\n');
    assert.equal((await source.result).ok, true);

    const broken = sh.start({ code: 'echo part; echo why >&2; exit 7' });
    const { error } = await sh.attempt({ code: 'cat >/dev/null; touch accepted' }, { stdin: broken.stdout });
    assert.match(error.message, /its input failed: .* code 7[^]*why/);
    assert.deepEqual([fs.existsSync('accepted'), (await broken.result).exitCode], [false, 7]);
    const failing = Readable.from((async function* () { yield 'a'; throw new Error('bad source'); })());
    await assert.rejects(hash({}, { stdin: failing }), /bad source/);

    const endless = sh.start({ code: ENDLESS });
    assert.equal(await sh({ code: 'head -n 2' }, { stdin: endless.stdout }), 'y\\ny\\n');
    assert.equal((await endless.result).error.code, 'aborted');
    const unread = sh.start({ code: ENDLESS });
    await sleep(100);
    assert.equal((await sh.attempt({ code: 5 }, { stdin: unread.stdout })).error.code, 'invalid_args');
    await unread.result;`),
);

posixTest('lines are whole across reads, with CRLF and with no last end', () =>
  passes(`
    const lines = (code) => all(sh.start({ code }).lines());
    assert.deepEqual(await lines("printf 'a\\\\303'; sleep .1; printf '\\\\251b\\\\r'; sleep .1; printf '\\\\n\\\\nc\\\\rd\\\\nlast'"), ['aéb', '', 'c\\rd', 'last']);
    assert.deepEqual([await lines('true'), (await lines('seq 300000')).length], [[], 300_000]);
    await assert.rejects(lines("printf 'a\\\\377\\\\n'"), { code: 'invalid_output' });
    await assert.rejects(lines("printf 'a\\\\303'"), { code: 'invalid_output' });

    const seen = [];
    const failing = sh.start({ code: 'seq 50000; printf why; exit 2' });
    await assert.rejects(async () => { for await (const line of failing.lines()) if (seen.push(line) === 1) await sleep(300); }, { exitCode: 2 });
    assert.deepEqual([seen.length, seen.at(-1)], [50_001, 'why']);

    const left = sh.start({ code: ENDLESS });
    for await (const line of left.lines()) break;
    assert.equal((await left.result).error.code, 'aborted');
    const controller = new AbortController();
    const aborted = sh.start({ code: ENDLESS }, { signal: controller.signal });
    await assert.rejects(async () => { for await (const line of aborted.lines()) controller.abort(); }, { code: 'aborted' });
    const stopped = sh.start({ code: ENDLESS });
    for await (const line of stopped.lines()) stopped.stop();`),
);

posixTest(
  'a job that nobody reads gives what `attempt` would, and can be read later or disposed of',
  () =>
    passes(`
    const args = { code: 'echo out; echo err >&2' };
    const job = sh.start(args);
    await job.ready;
    assert.deepEqual(await job.result, await sh.attempt(args));
    assert.deepEqual([await all(job.lines()), await text(job.stderr), (await job.stop()).ok], [['out'], 'err\\n', true]);
    assert.equal((await sh.start({ code: ENDLESS }, { maxOutputBytes: 1e6 }).result).error.code, 'output_too_large');

    const refused = sh.start({ code: 5 });
    await assert.rejects(refused.ready, { code: 'invalid_args' });
    await assert.rejects(all(refused.lines()), { code: 'invalid_args' });
    assert.throws(() => sh.start({ code: 'true' }, { stdout: 'inherit' }).stdout, { code: 'invalid_usage' });
    const disposed = sh.start({ code: 'sleep 99' });
    await disposed[Symbol.asyncDispose]();
    assert.equal((await disposed.result).error.code, 'aborted');`),
);

posixTest(
  'a service is ready, outlives a loop over its lines, serves a need, and never blocks unread',
  async () => {
    await passes(
      `const web = capabilities.web.start();
    await web.ready;
    let port;
    for await (const line of web.lines()) if ((port = /on (\\d+)/.exec(line)?.[1])) break;
    await capabilities.visit();
    assert.equal(await (await fetch('http://127.0.0.1:' + port + '/a')).text(), 'hello');
    for await (const line of web.lines()) { assert.equal(line, 'GET /a'); web.stop(); }
    assert.deepEqual([(await web.result).error.code, fs.readFileSync('log.txt', 'utf8')], ['aborted', 'web-up\\nweb-down\\n']);
    await assert.rejects(capabilities.quits.start().ready, /code 3 before it was ready/);

    const chatty = capabilities.chatty.start();
    while (!fs.existsSync(process.env.TMPDIR + '/chatted')) await sleep(20);
    for await (const line of chatty.lines()) if (line === 'last') break;
    await chatty.stop();`,
      { stderr: /^warning: the oldest \d+ bytes of a service were dropped unread\n$/ },
    );
  },
);

sandboxTest('a confined command can be redirected to a file that it could not open itself', () =>
  passes(`
    await sh({ code: 'echo a; echo b >>/dev/stdout' }, { sandbox: true, stdout: { file: 'confined.txt' } });
    assert.equal(fs.readFileSync('confined.txt', 'utf8'), 'a\\nb\\n');`),
);

posixTest('a call can have its own execution root', () =>
  passes(`
    assert.match(await capabilities.where({}, { executionRoot: 'sub' }), /\\/sub\\n$/);
    assert.equal(await createCapabilities({ executionRoot: 'sub' }).where({}, { executionRoot: '.' }), process.cwd() + '\\n');
    assert.equal((await capabilities.where.attempt({}, { executionRoot: '' })).error.code, 'invalid_usage');`),
);

test('text goes in and comes out in a file, on any host', async () => {
  const here = await builtModule(
    { copy: { run: 'node copy.js' } },
    {},
    { 'copy.js': 'process.stdin.pipe(process.stdout)' },
  );
  await succeeded(
    here.script(
      "await capabilities.copy({}, { stdin: capabilities.copy.start({}, { stdin: 'é\\n' }).stdout, stdout: { file: 'out.txt' } });",
    ),
  );
  assert.equal(here.read('out.txt'), 'é\n');
});

posixTest('a job goes on when its stderr is only named, or it is copied', () =>
  passes(`
    const { stdout, stderr } = sh.start({ code: 'seq 400000 >&2; echo a' });
    assert.equal(await text(stdout), 'a\\n');
    assert.match((await text(stderr)).slice(-20), /\\n400000\\n$/);
    assert.match((await { ...sh.start({ code: 'seq 400000' }) }.result).data.slice(-20), /400000/);`),
);

posixTest('an input that is not bytes fails the call', () =>
  passes(`
    const { error } = await hash.attempt({}, { stdin: Readable.from([{ a: 1 }]) });
    assert.match(error.message, /^\`workspace.hash\`: its input failed/);
    const job = sh.start({ code: 'seq 3' });
    await assert.rejects(hash({}, { stdin: job.lines() }), /has no line ends/);
    await job.stop();`),
);

posixTest('an abort right after the call of a flow starts none of it', () =>
  passes(`
    const controller = new AbortController();
    const called = capabilities.both.attempt({}, { signal: controller.signal });
    controller.abort();
    const { error, steps } = await called;
    assert.deepEqual([error.code, [...new Set(steps.map(({ status }) => status))]], ['aborted', ['not-run']]);`),
);

posixTest('a handler and a double print their data, as steps too', () =>
  passes(`
    const doubled = createCapabilities({ intercept: ({ id }, next) => (/where|parsed/.test(id) ? 'fake\\n' : next()) });
    await doubled.mixed({}, { stdout: { file: 'mixed.txt' } });
    assert.equal(fs.readFileSync('mixed.txt', 'utf8'), 'fake\\nsaid\\nlast\\n');
    assert.equal(JSON.parse(await text(doubled.parsed.start().stdout)), 'fake\\n');`),
);

posixTest('output that is cut off fails the call that would have put it in a file', () =>
  passes(
    `
    fs.writeFileSync('cut.txt', 'old');
    const { error } = await sh.attempt({ code: 'echo a; sleep 3 &' }, { stdout: { file: 'cut.txt' } });
    assert.deepEqual([error.code, fs.readFileSync('cut.txt', 'utf8')], ['invalid_output', 'old']);
    assert.match(error.message, /cut.txt was not written/);`,
    { stderr: /cut off/ },
  ),
);

posixTest('two loops cannot read the lines of one job at once', () =>
  passes(`
    const job = sh.start({ code: 'seq 3' });
    const first = all(job.lines());
    await assert.rejects(all(job.lines()), { code: 'invalid_usage' });
    assert.deepEqual(await first, ['1', '2', '3']);`),
);
