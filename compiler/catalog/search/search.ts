import MiniSearch from 'minisearch';
import { own } from '../../../runtime/base/json-value';
import type { Capability } from '../../../runtime/catalog/capability';
import { annotationOf, propertiesOf } from '../../json-schema/walk';
import { weighTerms } from './query-terms';
import { SYNONYMS } from './synonyms';
import { createAnalyser } from './words';

/** Every capability that matches, best first. */
export type Search = (query: string) => Capability[];

type Field = 'name' | 'summary' | 'all';
type Document = Record<Field, string[]> & { id: number };

/** A word counts once wherever it is, and half as much again in the name or the summary. */
const BOOST: Record<Field, number> = { all: 1, name: 0.5, summary: 0.5 };
const BM25 = { k: 2, b: 0.7, d: 0 };

export function createSearch(capabilities: readonly Capability[]): Search {
  const { analyse, seenTerms } = createAnalyser();
  const documents = capabilities.map((capability, id): Document => {
    const name = analyse(capability.id.slice(capability.id.indexOf('.')));
    const summary = analyse(`${capability.summary} ${capability.recommendedFor.join(' ')}`);
    return {
      id,
      name,
      summary,
      all: name.concat(name, summary, analyse(argumentText(capability))),
    };
  });
  const vocabulary = seenTerms();
  const synonyms = SYNONYMS.map(analyse);

  return (query) => {
    const named = query.trim().replaceAll(/[\s_]+/g, '.');
    const exact = capabilities.filter(({ id, path }) => id === named || path === named);
    const weights = weighTerms(createAnalyser().analyse(query), vocabulary, synonyms);
    const ranked = rank(documents, weights).map((id) => capabilities[id] as Capability);
    return [...new Set([...exact, ...ranked])];
  };
}

function argumentText({ parameters, argsSchema }: Capability): string {
  let text = '';
  for (const { name, access, shape } of parameters) {
    if (access !== 'caller') continue;
    const schema = own(propertiesOf(argsSchema), name);
    const choices = (shape.items ?? shape).choices?.filter((one) => typeof one === 'string');
    text += ` ${name} ${annotationOf(schema, 'description', argsSchema) ?? ''} ${choices ?? ''}`;
  }
  return text;
}

/** Indexes only the query's terms. The scores are those of a whole index, which takes far longer. */
function rank(documents: Document[], weights: Map<string, number>): number[] {
  if (weights.size === 0) return [];
  const index = new MiniSearch<Document>({
    fields: Object.keys(BOOST),
    // The fields are lists of terms already, and pass through both steps as they are.
    stringifyField: (terms) => terms,
    tokenize: (terms) => terms as unknown as string[],
    processTerm: (term) => weights.has(term) && term,
  });
  index.addAll(documents);
  const results = index.search('', {
    tokenize: () => [...weights.keys()],
    boost: BOOST,
    boostTerm: (term) => weights.get(term) as number,
    bm25: BM25,
  });
  // MiniSearch multiplies by the number of matching terms, which favours wordy descriptions.
  return results
    .map(({ id, score, queryTerms }) => ({ id, score: score / queryTerms.length }))
    .sort((a, b) => b.score - a.score || a.id - b.id)
    .map(({ id }) => id);
}
