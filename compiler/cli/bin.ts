// The bin. It checks the version of Node, and hands over to main.ts.
import { engines } from '../../package.json';
import { chunkLoader } from '../../runtime/loader/chunk-loader';

const { node } = process.versions;
// `engines.node`, spelled out: a library that reads ranges would slow every start.
if (Number.parseInt(node, 10) < 26) {
  console.error(`axf needs Node ${engines.node}, and this is ${node}: upgrade Node`);
  // `axf run` leaves the lower codes to the command that it runs.
  process.exit(process.argv[2] === 'run' ? 125 : 1);
}

const [, , command = ''] = process.argv;
const isName = command === 'run' || /^[a-z]{1,12}$/.test(command);
const start = chunkLoader(isName ? command : 'help', require)('./start.js') as (
  module: 'compiler/cli/main.ts',
) => typeof import('./main');
start('compiler/cli/main.ts')
  .main(process.argv.slice(2))
  .then((exitCode) => {
    process.exitCode = exitCode;
  });
