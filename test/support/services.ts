// A real server for the tests of services and jobs.
import { once as nextEvent } from 'node:events';
import { createServer } from 'node:net';

/**
 * `serve.js NAME PORT` notes its start and end in log.txt, and its ID in NAME.pid. It serves
 * `hello`, and exits with code 9 on a request for /die.
 */
export const SERVER = {
  'serve.js': `const fs = require('node:fs'), [name, port] = process.argv.slice(2);
    const log = (text) => fs.appendFileSync('log.txt', text + '\\n');
    fs.writeFileSync(name + '.pid', 'pids ' + process.pid + '\\n');
    process.on('SIGTERM', () => (log(name + '-down'), process.exit()));
    const server = require('node:http').createServer((request, response) => {
      console.log('GET ' + request.url);
      if (request.url === '/die') console.error('the cause'), process.exit(9);
      response.end('hello');
    });
    setTimeout(() => server.listen(Number(port), '127.0.0.1', () => {
      log(name + '-up');
      process.stdout.write('\\x1b[32mlisten');
      setTimeout(() => console.log('ing\\x1b[0m on ' + server.address().port), 20);
    }), 100);`,
  'get.js': `const [port, path = '/', wait = 0] = process.argv.slice(2);
    fetch('http://127.0.0.1:' + port + path).then((response) => response.text()).then(
      (text) => (require('node:fs').appendFileSync('log.txt', 'got\\n'), console.log(text)),
      (error) => (Number(wait) ? 0 : Promise.reject(error)),
    );
    setTimeout(() => {}, Number(wait));`,
};

/** Listens on a free port of the loopback address. */
export async function holdPort() {
  const server = createServer().listen(0, '127.0.0.1');
  await nextEvent(server, 'listening');
  return { port: server.address().port, release: () => new Promise((done) => server.close(done)) };
}

export async function freePort() {
  const { port, release } = await holdPort();
  await release();
  return port;
}

export const serves = (name, port, fields = {}) => ({
  run: `node serve.js ${name} ${port}`,
  sideEffects: 'write',
  service: { readyWhen: port === 0 ? { output: 'listening on' } : { port } },
  ...fields,
});
