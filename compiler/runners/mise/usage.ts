// A mise task declares its arguments in KDL: `arg "<env>" help="…" { choices "a" "b" }`.
import type { TaskParameter } from '../reader';
import { unknownAmong, unlessInDoubt } from '../reader';

interface UsageNode {
  /** Its name, then its values. */
  words: string[];
  properties: Map<string, string>;
  children: UsageNode[];
}

const TOKEN =
  /\/\/.*|\\\s*\n|"""[\s\S]*?"""|r?#+"[\s\S]*?"#+|"(?:\\.|[^"\\])*"|[{};=\n]|[^\s{};="]+/g;

const NODES =
  /^(arg|flag|complete|name|bin|version|author|license|usage|example|min_usage_version|(long_|before_|after_)?(about|help)(_long|_md)?)$/;
const SETTINGS =
  /^((long_)?help(_long|_md)?|default|env|required|var|var_(min|max)|hide|negate|choices|global|arg|deprecated)$/;

/** Names a node that changes how the words are read, such as `cmd`. */
export function unknownInUsage(usage: string): string | undefined {
  return unknownAmong(
    nodesIn(usage).map(({ words: [kind = ''] }) => kind),
    NODES,
    '`usage` node',
  );
}

function nodesIn(usage: string): UsageNode[] {
  return nodesOf((usage.match(TOKEN) ?? []).filter((token) => !/^(\/\/|\\)/.test(token)));
}

export function usageParameters(usage: string): TaskParameter[] {
  let position = 0;
  return nodesIn(usage).flatMap((node) => {
    const { words, properties, children } = node;
    const keys = [...properties.keys(), ...children.map(({ words: [key = ''] }) => key)];
    const doubt = unknownAmong(
      /(^|\s)--(\s|$)/.test(words[1] ?? '') ? ['--'] : keys,
      SETTINGS,
      '`usage` setting',
    );
    return unlessInDoubt(doubt, [parameterOf(node, words[0] === 'arg' ? position++ : 0)].flat());
  });
}

function parameterOf(
  { words: [kind, spelling = ''], properties, children }: UsageNode,
  position: number,
): TaskParameter | [] {
  const child = (name: string): UsageNode | undefined =>
    children.find(({ words }) => words[0] === name);
  const setting = (name: string): string | undefined =>
    properties.get(name) ?? child(name)?.words[1];
  const isOn = (name: string): boolean => /^#?true$/.test(setting(name) ?? '');
  const flag = /(?:^|\s)(--[\w-]+)/.exec(spelling)?.[1] ?? /^-\w/.exec(spelling)?.[0];
  const name =
    kind === 'flag'
      ? flag?.replace(/^-+/, '')
      : kind === 'arg'
        ? /\w[\w-]*/.exec(spelling)?.[0]
        : undefined;
  if (name === undefined) return [];

  const choices = (
    child('choices') ?? child('arg')?.children.find(({ words }) => words[0] === 'choices')
  )?.words.slice(1);
  const mustBeGiven = kind === 'arg' ? spelling.startsWith('<') : isOn('required');
  const common: Omit<TaskParameter, 'delivery'> = {
    name,
    type: isOn('var') || /\.\.\.|…/.test(spelling) ? 'list' : 'string',
    description: setting('help'),
    isRequired: mustBeGiven && setting('default') === undefined && setting('env') === undefined,
    choices: choices?.length ? choices : undefined,
    fallback: setting('default'),
  };
  if (kind === 'arg') return { ...common, delivery: { position } };
  if (/[<[]/.test(spelling) || child('arg')) return { ...common, delivery: { flag } };
  const falseFlag = setting('negate');
  return {
    name,
    type: 'boolean',
    description: common.description,
    fallback: isOn('default') || setting('env') ? 'true' : undefined,
    delivery: { flag, ...(falseFlag && { falseFlag }) },
  };
}

/** Takes nodes from the front of `tokens`, up to the brace that closes their parent. */
function nodesOf(tokens: string[]): UsageNode[] {
  const nodes: UsageNode[] = [];
  let node: UsageNode | undefined;
  for (let token = tokens.shift(); token !== undefined && token !== '}'; token = tokens.shift()) {
    if (token === '\n' || token === ';') {
      node = undefined;
      continue;
    }
    if (!node) {
      node = { words: [], properties: new Map(), children: [] };
      nodes.push(node);
    }
    if (token === '{') node.children = nodesOf(tokens);
    else if (tokens[0] === '=') node.properties.set(token, valueIn(tokens.splice(0, 2)[1] ?? ''));
    else node.words.push(valueIn(token));
  }
  return nodes;
}

function valueIn(token: string): string {
  const raw = /^(?:"""|r?#+")(.*?)(?:"""|"#+)$/s.exec(token)?.[1];
  if (raw !== undefined || !token.startsWith('"')) return raw ?? token;
  return token
    .slice(1, -1)
    .replace(/\\(.)/g, (_, one) => ({ n: '\n', t: '\t' })[one as 'n'] ?? one);
}
