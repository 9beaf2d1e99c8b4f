import { type Capability, commandPath, isReleased } from '../../runtime/catalog';
import { oneLine } from '../../runtime/text';
import { COMMON_OPTIONS } from '../command-line/options';
import { readCatalog } from '../project/read-catalog';
import { type Command, projectOf, refuseOperands } from './command';
import { painter, print, printError, printJson, table } from './terminal';

export const listCommand: Command = {
  usage: ['list [options]'],
  options: { all: { help: 'Include drafts and reviewed capabilities' }, ...COMMON_OPTIONS },
  run({ options, operands }) {
    refuseOperands('list', operands);
    const all = readCatalog(projectOf(options).projectRoot);
    const shown = options.has('all') ? all : all.filter(isReleased);
    if (options.has('json')) {
      printJson({ capabilities: shown.map(listing) });
      return 0;
    }
    const paint = painter();
    const rows = shown.map((one) => [
      commandPath(one),
      one.sideEffects,
      `${oneLine(one.summary)}${one.lifecycleState === 'active' ? '' : ` (${one.lifecycleState})`}`,
    ]);
    print(
      table(rows, '', (cell, column) =>
        column === 2 ? cell : paint(column === 0 ? 'bold' : 'dim', cell),
      ),
    );
    if (shown.length < all.length)
      printError(`${all.length - shown.length} more not yet active: see \`axf list --all\`\n`);
    return 0;
  },
};

function listing({
  id,
  path,
  summary,
  sideEffects,
  lifecycleState,
  scope,
  toolspace,
  policies,
  recommendedFor,
  owner,
  deprecation,
}: Capability): object {
  return {
    id,
    path,
    summary,
    sideEffects,
    lifecycleState,
    scope,
    toolspace,
    policies,
    recommendedFor,
    owner,
    deprecation,
  };
}
