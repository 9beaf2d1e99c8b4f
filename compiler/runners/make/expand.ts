// Expands make's references as far as it takes to see where the value of one variable ends up.
import { MAX_NESTING, own } from '../../../runtime/base/json-value';
import { nameMatcher } from '../reader';
import { either, holdsValue, inSequence, PASTED, type Texts, UNKNOWN } from '../shell/marks';
import type { Uses } from '../shell/uses';
import { indexOutside, type Makefile } from './syntax';

const PROGRAMS = { MAKE: 'make', CC: 'cc', CXX: 'c++', AR: 'ar', RM: 'rm -f', SHELL: 'sh' };

export class Expander {
  readonly #known = new Map<string, Texts>();
  #depth = 0;

  constructor(
    private readonly makefile: Makefile,
    private readonly subject: string,
    private readonly uses: Uses,
  ) {}

  expand(text: string): Texts {
    if (++this.#depth > MAX_NESTING)
      this.uses.object('the Makefile is nested too deeply to follow');
    const pieces: Texts[] = [];
    let at = 0;
    for (
      let dollar = text.indexOf('$');
      dollar !== -1 && this.#depth <= MAX_NESTING;
      dollar = text.indexOf('$', at)
    ) {
      const next = text.charAt(dollar + 1);
      const end = /[({]/.test(next) ? closingOf(text, dollar + 1) : dollar + 1;
      const inside = end > dollar + 1 ? text.slice(dollar + 2, end) : next;
      pieces.push([text.slice(at, dollar)], next === '$' ? ['$'] : this.#reference(inside));
      at = end + 1;
    }
    this.#depth--;
    return inSequence([...pieces, [text.slice(at)]]);
  }

  variable(name: string): Texts {
    if (name === this.subject) return [PASTED];
    if (!this.#known.has(name)) {
      // A variable may refer to itself.
      this.#known.set(name, [UNKNOWN]);
      const assignments = this.makefile.variables.get(name) ?? [];
      const texts = (isAdded: boolean): Texts[] =>
        assignments
          .filter(({ operator }) => (operator === '+=') === isAdded)
          .map(({ operator, value }) =>
            this.expand(operator === '!=' ? `$(shell ${value})` : value),
          );
      const mayBeUnset = assignments.every(
        ({ conditions, targets, operator }) =>
          conditions.length > 0 || targets || operator === '+=',
      );
      const start = either([...texts(false), mayBeUnset ? [own(PROGRAMS, name) ?? UNKNOWN] : []]);
      this.#known.set(name, inSequence([start, ...texts(true).flatMap((added) => [[' '], added])]));
    }
    return this.#known.get(name) as Texts;
  }

  #reference(inside: string): Texts {
    const [, called, list = ''] = /^([a-z-]+)\s+(.*)/s.exec(inside) ?? [];
    if (called) return this.#call(called, list);
    const colon = indexOutside(inside, ':');
    const name = colon === -1 ? inside : inside.slice(0, colon);
    if (colon !== -1) this.#refuseValueIn(this.expand(inside.slice(colon)), 'a substitution');
    if (!name.includes('$')) return this.variable(name);
    this.#refuseValueIn(this.expand(name), 'the name of another variable');
    const candidates = [this.subject, ...this.makefile.variables.keys()].filter(
      nameMatcher(name.replace(/\$.*/s, '*')),
    );
    return either([[UNKNOWN], ...candidates.map((one) => this.variable(one))]);
  }

  #call(name: string, list: string): Texts {
    const words: string[] = [];
    let rest = list;
    for (let comma = indexOutside(rest, ','); comma !== -1; comma = indexOutside(rest, ',')) {
      words.push(rest.slice(0, comma));
      rest = rest.slice(comma + 1);
    }
    const values = [...words, rest].map((word) => this.expand(word));
    if (name === 'if') return either([values[1] ?? [''], values[2] ?? ['']]);
    if (name === 'or' || name === 'strip') return either(values);
    if (/^(info|warning|error)$/.test(name)) return [''];
    if (name === 'call' || name === 'value') {
      const body = this.variable((words[0] ?? rest).trim());
      values.push(body);
      this.uses.inShell(body, [this.subject]);
    }
    if (name === 'shell') this.uses.inShell(values.flat(), [this.subject]);
    if (name === 'eval' || name === 'guile')
      this.uses.object(`the Makefile uses \`$(${name} …)\`, which axf cannot follow`);
    this.#refuseValueIn(values.flat(), `\`$(${name} …)\``);
    return [UNKNOWN];
  }

  #refuseValueIn(texts: Texts, place: string): void {
    if (texts.some(holdsValue)) this.uses.object(`it is used in ${place}`);
  }
}

/** make counts only the kind of bracket that opened a reference. */
function closingOf(text: string, start: number): number {
  const [open, close] = text[start] === '(' ? '()' : '{}';
  for (let at = start, depth = 0; at < text.length; at++) {
    depth += Number(text[at] === open) - Number(text[at] === close);
    if (depth === 0) return at;
  }
  return text.length;
}
