import type { Json } from '../../../runtime/base/api';

const WIDTH = 100;

/** JSON as a person would lay it out: a value that fits stays on one line. `used` is the room taken before it. */
export function jsonText(value: Json, indent = '  ', margin = '', used = WIDTH): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const flat = flatText(value);
  if (used + flat.length < WIDTH || flat.length === 2) return flat;
  const inner = margin + indent;
  const lines = membersOf(value).map(
    ([label, member]) =>
      inner + label + jsonText(member, indent, inner, inner.length + label.length),
  );
  const [open, close] = Array.isArray(value) ? '[]' : '{}';
  return `${open}\n${lines.join(',\n')}\n${margin}${close}`;
}

export function jsonFile(value: object): string {
  return `${jsonText(value as Json)}\n`;
}

function membersOf(value: object): [label: string, member: Json][] {
  return Object.entries(value)
    .filter(([, member]) => member !== undefined)
    .map(([key, member]) => [Array.isArray(value) ? '' : `${JSON.stringify(key)}: `, member]);
}

export function flatText(value: Json): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const members = membersOf(value)
    .map(([label, member]) => label + flatText(member))
    .join(', ');
  return Array.isArray(value) ? `[${members}]` : members === '' ? '{}' : `{ ${members} }`;
}
