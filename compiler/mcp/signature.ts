import { oneLine } from '../../runtime/base/text';
import type { Capability } from '../../runtime/catalog/capability';
import { type ArgumentInfo, describeArguments } from '../catalog/describe/arguments';
import { shorten } from '../catalog/describe/shorten';

/** `workspace.repo.log(count?: integer = 10, ref?: string) [read] Show recent commits` */
export function signatureLine(capability: Capability): string {
  const { id, summary, sideEffects, policies, lifecycleState, deprecation } = capability;
  const all = describeArguments(capability);
  const list = [...all.filter((one) => one.isRequired), ...all.filter((one) => !one.isRequired)]
    .map(argumentText)
    .concat(capability.takesUndeclared ? ['...'] : []);
  const successor = deprecation?.replacedBy ? `: use ${deprecation.replacedBy}` : '';
  const marks = [
    sideEffects,
    ...(capability.service ? ['service'] : []),
    ...(policies.includes('require_confirmation') ? ['asks a person'] : []),
    ...(lifecycleState === 'deprecated' ? [`deprecated${successor}`] : []),
  ];
  return `${id}(${shorten(list.join(', '), 600)}) [${marks.join(', ')}] ${shorten(summary, 160)}`;
}

function argumentText({ name, isRequired, type, default: fallback }: ArgumentInfo): string {
  const value = fallback === undefined ? '' : ` = ${shorten(JSON.stringify(fallback), 40)}`;
  // A long list of choices ends after a whole one; `inspect` and any refusal have the rest.
  const choices = shorten(type.replaceAll(' | ', '|'), isRequired ? 300 : 80);
  const shown = choices.replace(/\|[^|]*…$/, `|…${type.endsWith(')[]') ? ')[]' : ''}`);
  return `${name}${isRequired ? '' : '?'}: ${shown}${value}`;
}

/** Each argument with its rules and description: enough to get the next call right. */
export function argumentList(capability: Capability): string {
  const lines = describeArguments(capability).map(({ name, type, notes, description }) => {
    const rules = notes.length > 0 ? ` (${notes.join(', ')})` : '';
    return `\n  ${oneLine(`${name}: ${type}${rules} ${shorten(description, 200)}`)}`;
  });
  if (lines.length > 0) return `its arguments are:${lines.join('')}`;
  return `it ${capability.takesUndeclared ? 'declares' : 'takes'} no arguments`;
}
