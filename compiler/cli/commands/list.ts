import { usageError } from '../../../runtime/base/errors';
import { didYouMean } from '../../../runtime/base/suggest';
import { oneLine } from '../../../runtime/base/text';
import {
  type Capability,
  commandPath,
  isOffered,
  isReleased,
} from '../../../runtime/catalog/capability';
import {
  COMMON_OPTIONS,
  lastValue,
  type Options,
  wholeNumber,
} from '../../catalog/call-syntax/options';
import { readCatalog } from '../../catalog/read-catalog';
import { FILTERS, passesFilters } from '../../catalog/search/filters';
import { type Command, projectOf } from '../command';
import { painter, print, printError, printJson, table } from '../terminal';

const SEARCH_LIMIT = 10;

export const listCommand: Command = {
  usage: ['list [options]'],
  details: 'A filter that is repeated takes any of its values.',
  options: {
    search: { value: 'TEXT', help: 'What you want to do, in plain words; the best match is first' },
    limit: { value: 'N', help: `Show at most this many (${SEARCH_LIMIT} with --search)` },
    all: { help: 'Include drafts, reviewed and private capabilities' },
    ...FILTERS,
    ...COMMON_OPTIONS,
  },
  run({ options, operands }) {
    const query = lastValue(options, 'search');
    if (operands.length > 0) {
      const words = [...(query === undefined ? [] : [query]), ...operands].join(' ');
      const hint = `to search, write --search ${JSON.stringify(words)}`;
      throw usageError(`\`axf list\` has no place for \`${operands[0]}\``, hint);
    }
    if (query?.trim() === '') throw usageError('--search is empty');
    const limit = wholeNumber(options, 'limit') ?? (query === undefined ? Infinity : SEARCH_LIMIT);
    if (limit === 0) throw usageError('--limit takes a number from 1');

    const all = readCatalog(projectOf(options).built);
    const filtered = all.filter((one) => passesFilters(one, options));
    const offered = options.has('all')
      ? filtered
      : filtered.filter((one) => (options.has('lifecycle') ? !one.private : isOffered(one)));
    const matches = query === undefined ? offered : search(offered, query);
    const shown = matches.slice(0, limit);
    if (options.has('json')) {
      printJson({ capabilities: shown.map(listing) });
      return 0;
    }
    const paint = painter();
    const rows = shown.map((one) => [
      commandPath(one),
      one.sideEffects,
      `${oneLine(one.summary)}${one.private ? ' (private)' : ''}${one.lifecycleState === 'active' ? '' : ` (${one.lifecycleState})`}`,
    ]);
    print(
      table(rows, '', (cell, column) =>
        column === 2 ? cell : paint(column === 0 ? 'bold' : 'dim', cell),
      ),
    );
    if (matches.length === 0) printError(`${nothingFound(all, options)}\n`);
    if (query === undefined && shown.length < matches.length)
      printError(`${matches.length - shown.length} more past --limit\n`);
    const unreleased = filtered.filter((one) => !isReleased(one) && !one.private).length;
    if (!options.has('all') && !options.has('lifecycle') && unreleased > 0) {
      const advice = query === undefined ? 'see `axf list --all`' : 'add --all to search them';
      printError(`${unreleased} more not yet active: ${advice}\n`);
    }
    return 0;
  },
};

function search(capabilities: Capability[], query: string): Capability[] {
  const { createSearch } =
    require('../../catalog/search/search') as typeof import('../../catalog/search/search');
  return createSearch(capabilities)(query);
}

function nothingFound(all: Capability[], options: Options): string {
  const names = {
    toolspace: all.flatMap(({ toolspace }) => toolspace ?? []),
    intent: all.flatMap(({ recommendedFor }) => recommendedFor),
  };
  const [hint] = Object.entries(names).flatMap(([option, known]) =>
    (options.get(option) ?? []).flatMap((typed) =>
      known.includes(typed) ? [] : (didYouMean(typed, known, `--${option} `) ?? []),
    ),
  );
  return `no capability matches${hint ? `: ${hint}` : ''}`;
}

const LISTED_FIELDS = [
  'id',
  'path',
  'summary',
  'sideEffects',
  'lifecycleState',
  'scope',
  'toolspace',
  'policies',
  'recommendedFor',
  'owner',
  'deprecation',
  'private',
] as const;

function listing(capability: Capability): object {
  return Object.fromEntries(LISTED_FIELDS.map((field) => [field, capability[field]]));
}
