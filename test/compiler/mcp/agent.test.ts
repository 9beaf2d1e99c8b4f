// An agent whose only tool is `axf mcp` does a day's work in a small web project.
import { withServer } from '../../support/mcp';
import { assert, built, posixTest, succeeded } from '../../support/rig';
import { freePort } from '../../support/services';
import { moduleOf } from '../../support/short-form';

const TOKEN = 'tok-4f9a1c77e2';
const PASSWORD = 'pw-from-the-environment-91';

const filesOf = (port) => ({
  'src/page.mjs': "export const page = (name) => '<h1>Hello, ' + name + '</h1>';",
  'src/server.mjs': `import { createServer } from 'node:http';
    import { page } from './page.mjs';
    createServer((request, response) => {
      console.log('\\x1b[36mGET\\x1b[0m', request.url);
      response.end(page(request.url.slice(1)));
    }).listen(${port}, '127.0.0.1', () => console.log('database', process.env.DB_PASSWORD));`,
  'test/page.test.mjs': `import assert from 'node:assert';
    import test from 'node:test';
    import { page } from '../src/page.mjs';
    test('the page greets', () => assert.match(page('a'), /Hello, a/));`,
  'test/broken.test.mjs': "throw new Error('not this one');",
  'tools/smoke.mjs': `const response = await fetch('http://127.0.0.1:${port}/smoke');
    console.log(response.status, 'as', process.env.TOKEN);`,
  'tools/audit.mjs': `for (let line = 1; line <= 50000; line++)
      console.log(line === 31337 ? 'ERROR src/page.mjs: unescaped name' : 'checked rule ' + line);
    process.exitCode = 1;`,
  ...moduleOf({
    status: {
      summary: 'Show the changed files',
      run: 'git status --short',
      recommendedFor: ['session-start'],
    },
    test: { summary: 'Run one test file', run: 'node --test {file}', args: { file: 'path' } },
    dev: {
      summary: 'Start the dev server',
      run: 'node src/server.mjs',
      service: { readyWhen: { port } },
    },
    smoke: {
      summary: 'Check the running site',
      script: 'node tools/smoke.mjs',
      args: { token: 'secret' },
      needs: ['dev'],
    },
    audit: { summary: 'Audit the source', run: 'node tools/audit.mjs' },
  }),
});

posixTest(
  'an agent orients, tests, serves, checks, searches and stops, and the history has it all',
  async () => {
    const port = await freePort();
    const project = await built(filesOf(port));
    await project.git('init', '-q');
    const page = (path) =>
      fetch(`http://127.0.0.1:${port}/${path}`).then((response) => response.text());
    const options = { client: '1.x', args: ['--tools', 'router'], env: { DB_PASSWORD: PASSWORD } };

    await withServer(project, options, async ({ call, received }) => {
      const run = (id, args) => call('run_read_only', { id, args });
      assert.match((await call('guide')).text, /workspace\.status\(\)/);
      assert.match((await run('status')).text, /\?\? src\//);
      assert.match((await run('test', { file: 'test/page.test.mjs' })).text, /pass 1/);

      assert.match(
        (await call('search', { query: 'start the dev server' })).text,
        /^workspace\.dev\(\) \[read, service\]/,
      );
      const { job, ready } = (await run('dev')).outcome;
      assert.deepEqual([ready, await page('you')], [true, '<h1>Hello, you</h1>']);
      await call('job_output', { job, grep: 'GET /you', waitMs: 20_000 });
      const log = (await call('job_output', { job })).outcome;
      assert.equal(log.output, 'database ***\nGET /you\n');

      // The check finds the server that is running, and leaves it so.
      assert.match((await run('smoke', { token: TOKEN })).text, /200 as \*\*\*/);
      assert.equal(
        (await call('job_output', { job, since: log.since, waitMs: 20_000 })).outcome.output,
        'GET /smoke\n',
      );
      assert.match(await page('still'), /still/);

      const audit = await run('audit');
      assert.ok(audit.isError && !audit.text.includes('ERROR'));
      const found = await call('job_output', { job: audit.outcome.job, grep: 'ERROR' });
      assert.equal(found.outcome.output, 'ERROR src/page.mjs: unescaped name\n');

      assert.equal((await call('job_stop', { job })).outcome.status, 'stopped');
      await assert.rejects(page('gone'));
      assert.doesNotMatch(JSON.stringify(received), new RegExp(`${TOKEN}|${PASSWORD}`));
    });

    const { calls } = await project.json('history');
    assert.deepEqual(
      calls.toReversed().map(({ id, status }) => `${id.replace('workspace.', '')} ${status}`),
      [
        ...[
          'guide ok',
          'status ok',
          'test ok',
          'search ok',
          'dev stopped',
          'job_output ok',
          'job_output ok',
        ],
        ...['smoke ok', 'job_output ok', 'audit failed', 'job_output ok', 'job_stop ok'],
      ],
    );
    assert.deepEqual(
      [...new Set(calls.map(({ via, client }) => `${via} ${client}`))],
      ['mcp test'],
    );
    assert.deepEqual(calls.find(({ id }) => id === 'workspace.smoke').args, { token: '***' });
    const { stdout } = await succeeded(project.axf('history'));
    assert.match(stdout, /failed .* audit \(exit code 1\)/);
    assert.doesNotMatch(stdout + JSON.stringify(calls), new RegExp(`${TOKEN}|${PASSWORD}`));
  },
);
