// A mise task declares its arguments in KDL: `arg "<env>" help="…" { choices "a" "b" }`.
import type { TaskParameter } from '../reader';

interface UsageNode {
  /** Its name, then its values. */
  words: string[];
  properties: Map<string, string>;
  children: UsageNode[];
}

const TOKEN =
  /\/\/.*|\\\s*\n|"""[\s\S]*?"""|r?#+"[\s\S]*?"#+|"(?:\\.|[^"\\])*"|[{};=\n]|[^\s{};="]+/g;

/** `templates` is the task's own text, where `{{usage.name}}` is pasted as it is. */
export function usageParameters(usage: string, templates: string): TaskParameter[] {
  const tokens = (usage.match(TOKEN) ?? []).filter((token) => !/^(\/\/|\\)/.test(token));
  const actions = templates.match(/\{[{%].*?[}%]\}/gs) ?? [];
  let position = 0;
  return nodesOf(tokens).flatMap(
    ({ words: [kind, spelling = ''], properties, children }): TaskParameter | [] => {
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
        isPasted: actions.some(
          (action) =>
            /\busage\b/.test(action) &&
            action.replaceAll('-', '_').includes(name.replaceAll('-', '_')),
        ),
      };
      if (kind === 'arg') return { ...common, delivery: { position: position++ } };
      if (/[<[]/.test(spelling) || child('arg')) return { ...common, delivery: { flag } };
      const falseFlag = setting('negate');
      return {
        name,
        type: 'boolean',
        description: common.description,
        delivery: { flag, ...(falseFlag && { falseFlag }) },
      };
    },
  );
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
