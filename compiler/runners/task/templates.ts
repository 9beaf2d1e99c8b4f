// Go templates, read as far as it takes to see where the value of one variable ends up.
import {
  either,
  holdsValue,
  inSequence,
  PASTED,
  QUOTED,
  type Texts,
  UNKNOWN,
} from '../shell/marks';
import type { Uses } from '../shell/uses';

const STRING = /"(?:\\.|[^"\\])*"|`[^`]*`/g;
const ACTION = /\{\{-?((?:\/\*[\s\S]*?\*\/|"(?:\\.|[^"\\])*"|`[^`]*`|[^"`])*?)-?\}\}/g;
/** These give back the value, or a part of it, with no new shell syntax. */
const KEEPS_TEXT =
  /^(default|trim(Prefix|Suffix)?|lower|upper|title|toString|(to|from)Slash|base|dir|q|shellQuote|s?quote)$/;

/** Texts and actions in turn. */
function piecesOf(template: string): string[] {
  return template.split(ACTION);
}

export function withoutActions(template: string): string {
  return template.replace(ACTION, (action) => (action.includes('.TASK_EXE') ? 'task' : UNKNOWN));
}

/** `*` stands for a use of all the variables at once. */
export function variablesIn(template: string): string[] {
  return piecesOf(template).flatMap((piece, index) => (index % 2 === 1 ? namesIn(piece) : []));
}

function namesIn(action: string): string[] {
  if (action.trim().startsWith('/*')) return [];
  const code = action.replace(/\b(?:env|index\s+\$?\.)\s+"(\w+)"/g, '.$1').replace(STRING, '""');
  const names = Array.from(
    code.matchAll(/(?<![\w)])\.([A-Za-z_]\w*)/g),
    ([, name]) => name as string,
  );
  return /\b(index|get|dig|pluck)\s+[.$]\s|\b(env|expandenv|template|tpl)\b/.test(
    code.replace(/[.$]\w+/g, 'x'),
  )
    ? [...names, '*']
    : names;
}

/** `textsFor` gives what a variable may hold. */
export function render(template: string, textsFor: (name: string) => Texts, uses: Uses): Texts {
  const queue = piecesOf(template)
    .map((text, index) => ({ text, isAction: index % 2 === 1 }))
    .reverse();
  const carries = (action: string): boolean => namesIn(action).flatMap(textsFor).some(holdsValue);
  const unfollowed = (action: string): Texts => {
    if (carries(action)) uses.object(`axf cannot follow it through \`{{${action}}}\``);
    return [UNKNOWN];
  };
  const textsOf = (action: string): Texts => {
    const [name, ...others] = namesIn(action);
    const literal = /^(?:"([^"\\]*)"|`([^`]*)`)$/.exec(action);
    if (literal) return [literal[1] ?? literal[2] ?? ''];
    const functions =
      action
        .replace(STRING, '')
        .replace(/\.\w+|\benv\b/g, '')
        .match(/[^\s|()]+/g) ?? [];
    if (name === undefined || !functions.every((one) => KEEPS_TEXT.test(one) || /^\d+$/.test(one)))
      return unfollowed(action);
    const texts = either([name, ...others].map(textsFor));
    const isQuoted = /\|\s*(q|shellQuote)$|^(q|shellQuote)\s[^|]*$/.test(action);
    if (isQuoted) return texts.map((text) => (holdsValue(text) ? QUOTED : UNKNOWN));
    return functions.length > 0
      ? texts.map((text) => (holdsValue(text) ? text.replaceAll(QUOTED, PASTED) : UNKNOWN))
      : texts;
  };
  /** Reads up to an `else` or an `end`, and gives its branches. */
  const branches = (): Texts[] => {
    const pieces: Texts[] = [];
    for (let piece = queue.pop(); piece; piece = queue.pop()) {
      const action = piece.text.trim();
      const keyword = piece.isAction
        ? /^(if|else|end|range|with|define|block)\b/.exec(action)?.[1]
        : undefined;
      if (keyword === 'end') break;
      // A condition only picks one of the author's texts. The others give the value a new name.
      if (keyword && !/^(else\s*)?(if\b|$)/.test(action)) unfollowed(action);
      if (keyword === 'else') return [inSequence(pieces), ...branches()];
      if (keyword) pieces.push(either([[''], ...branches()]));
      else
        pieces.push(
          !piece.isAction ? [piece.text] : action.startsWith('/*') ? [''] : textsOf(action),
        );
    }
    return [inSequence(pieces)];
  };
  return branches().flat();
}
