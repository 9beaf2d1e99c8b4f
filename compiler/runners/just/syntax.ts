// The parts of a justfile, as tokens. just's own dump needs just, and cannot read a git commit.
import { UnreadableFile } from '../reader';

export interface Statement {
  tokens: string[];
  /** The tokens of each attribute above it, its name first. */
  attributes: string[][];
  /** The comment on the line above. */
  comment?: string;
  /** Present for a recipe. */
  body?: string;
}

const TOKEN =
  /[ \t]+|\\\n|#.*|[xf]?(?:'''[\s\S]*?'''|"""(?:\\[\s\S]|[^\\])*?"""|'[^']*'|"(?:\\[\s\S]|[^"\\])*")|```[\s\S]*?```|`[^`]*`|[A-Za-z_][\w-]*(?:::[A-Za-z_][\w-]*)*|:=|[=!][=~]|&&|\|\||[\n()[\]{}:,=+*/@$?!]/y;
/** Indented lines. An interpolation may run on over others. */
const BODY = /(?:[ \t](?:\{\{\{\{|\{\{[\s\S]*?\}\}|[^\n])*\n?|\n)*/y;
const KEYWORDS = ['set', 'import', 'mod', 'unexport'];

export function isName(token = ''): boolean {
  return /^[A-Za-z_][\w:-]*$/.test(token);
}

/** The value of a plain string; undefined for anything that just would have to work out. */
export function literalOf(token = ''): string | undefined {
  const [, quote, inner = ''] = /^('''|"""|'|")(.*)\1$/s.exec(token) ?? [];
  if (quote === undefined || (quote.length === 3 && inner.includes('\n'))) return undefined;
  if (quote.startsWith("'")) return inner;
  const escapes: Record<string, string> = { n: '\n', r: '\r', t: '\t', '\n': '' };
  return inner.includes('\\u{')
    ? undefined
    : inner.replace(/\\(.)/gs, (_, one) => escapes[one] ?? one);
}

/** Takes one token from the front, or a whole bracketed group. */
export function takeGroup(queue: string[]): string[] {
  let depth = 0;
  const end = queue.findIndex((token) => {
    depth += depthChange(token);
    return depth <= 0;
  });
  return queue.splice(0, end === -1 ? queue.length : end + 1);
}

/** The same, but a function's name comes with its arguments. */
export function takeValue(queue: string[]): string[] {
  const value = takeGroup(queue);
  return isName(value[0]) && queue[0] === '(' ? [...value, ...takeGroup(queue)] : value;
}

/** Splits at a separator that is outside all brackets. */
export function splitAt(separator: string, tokens: string[]): string[][] {
  const parts: string[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    depth += depthChange(token);
    if (depth === 0 && token === separator) parts.push([]);
    else parts.at(-1)?.push(token);
  }
  return parts;
}

function depthChange(token: string): number {
  return /^[([{]$/.test(token) ? 1 : /^[)\]}]$/.test(token) ? -1 : 0;
}

/** The tokens of an expression; undefined when it holds something else. */
export function tokensOf(expression: string): string[] | undefined {
  const tokens = expression.match(new RegExp(TOKEN, 'gy')) ?? [];
  return tokens.join('') === expression ? tokens.filter((one) => !/^[\s\\]/.test(one)) : undefined;
}

/** A recipe's body, as text and `{{…}}` expressions in turn. */
export function fragmentsOf(body: string): string[] {
  return body
    .replaceAll('{{{{', '{\\{')
    .split(/\{\{((?:'[^']*'|"(?:\\.|[^"\\])*"|[^'"])*?)\}\}(?!\})/s);
}

export function statementsOf(file: string, text: string): Statement[] {
  const statements: Statement[] = [];
  let attributes: string[][] = [];
  let comment: string | undefined;
  let offset = 0;
  const fail = (at: number, problem: string): never => {
    throw new UnreadableFile(file, `line ${text.slice(0, at).split('\n').length}: ${problem}`);
  };
  const take = (pattern: RegExp): string => {
    pattern.lastIndex = offset;
    const found = pattern.exec(text)?.[0] ?? fail(offset, strayCharacter(text.charAt(offset)));
    offset += found.length;
    return found;
  };

  while (offset < text.length) {
    const start = offset;
    const tokens: string[] = [];
    let remark: string | undefined;
    let depth = 0;
    while (offset < text.length) {
      const token = take(TOKEN);
      depth += depthChange(token);
      if (token === '\n' && depth <= 0) break;
      if (token.startsWith('#'))
        remark = token.startsWith('#!') ? undefined : token.slice(1).trim();
      else if (!/^[\s\\]/.test(token)) tokens.push(token);
    }
    if (depth !== 0) fail(start, 'its brackets do not match');
    if (tokens.length === 0) {
      comment = remark;
    } else if (tokens[0] === '[') {
      attributes.push(...splitAt(',', takeGroup(tokens).slice(1, -1)));
    } else {
      const isRecipe = !tokens.includes(':=') && tokens.includes(':');
      if (!isRecipe && !tokens.includes(':=') && !KEYWORDS.includes(tokens[0] as string))
        fail(
          start,
          'this is no recipe, setting or variable; the commands of a recipe are indented',
        );
      statements.push({ tokens, attributes, comment, body: isRecipe ? take(BODY) : undefined });
      attributes = [];
      comment = undefined;
    }
  }
  return statements;
}

function strayCharacter(character: string): string {
  if (/['"`]/.test(character)) return 'this string is never closed';
  const code = character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
  return `\`${character}\` (U+${code}) has no meaning here`;
}
