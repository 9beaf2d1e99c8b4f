// A task as the fields of a draft manifest.
import type { JsonObject } from '../../../runtime/base/api';
import { camelCase, oneLine } from '../../../runtime/base/text';
import type { Task, TaskParameter } from '../../runners/reader';
import { holdsOptions, PLAIN_VALUE, PLAIN_WORD, PLAIN_WORDS } from '../../runners/shell-text';
import type { Fields } from '../../schemas/types';
import { firstFree, slug } from '../init/names';

const LONGEST_SUMMARY = 160;
const SECRET = /(^|-)(token|secret|password|passwd|passphrase|api-key|private-key)$/;

export interface Draft {
  task: Task;
  fields: Fields;
  /** The arguments that take only plain words, because the task pastes them into a shell. */
  restricted: string[];
}

export function draftOf(task: Task): Draft {
  const { command, args, cwd, parameters, confirms } = task.call();
  const named = new Map<string, TaskParameter>();
  for (const parameter of parameters) {
    // Windows cannot tell two such variables apart.
    const variable = parameter.delivery.env?.toUpperCase();
    if (
      variable &&
      [...named.values()].some(({ delivery }) => delivery.env?.toUpperCase() === variable)
    )
      continue;
    const name = firstFree([slug(parameter.name) || 'value'], (one) => !named.has(camelCase(one)));
    named.set(camelCase(name), parameter);
  }
  const byName = <Value>(make: (parameter: TaskParameter) => Value): Record<string, Value> =>
    Object.fromEntries([...named].map(([name, parameter]) => [name, make(parameter)]));
  const namesOf = (test: (parameter: TaskParameter) => unknown): string[] =>
    [...named].filter(([, parameter]) => test(parameter)).map(([name]) => name);
  const required = namesOf(({ isRequired }) => isRequired);
  const description =
    task.description?.trim().split('\n')[0] || `Run ${task.task} from ${task.file}`;
  const summary = oneLine(description);

  const fields: Fields = {
    summary: (summary.length > LONGEST_SUMMARY
      ? `${summary.slice(0, LONGEST_SUMMARY - 1)}…`
      : summary
    ).toWellFormed(),
    executionTarget: { command, args, ...(cwd && { cwd }) },
    sideEffects: 'unknown',
    lifecycleState: 'draft',
    // Unknown side effects need confirmation anyway; the policy keeps it once they are known.
    ...(confirms && { policies: ['require_confirmation'] }),
    ...(named.size > 0 && {
      argsSchema: {
        type: 'object',
        properties: byName(schemaOf),
        ...(required.length > 0 && { required }),
      },
      argMap: byName(({ delivery }) => delivery),
    }),
    importedFrom: { runner: task.runner, file: task.file, task: task.task },
  };
  return { task, fields, restricted: namesOf(isRestricted) };
}

/** The task's author wrote each choice, so those are safe to paste. */
function isRestricted({ isPasted, choices }: TaskParameter): boolean {
  return isPasted === true && choices === undefined;
}

function schemaOf(parameter: TaskParameter): JsonObject {
  const {
    name,
    type = 'string',
    delivery,
    choices,
    fallback,
    sendsFallback,
    isRequired,
  } = parameter;
  const isSecret = delivery.env !== undefined && SECRET.test(slug(name));
  const pattern = isRestricted(parameter) ? plainPattern(parameter) : parameter.pattern;
  // The runner applies its own default, which so stays right when the task changes.
  const notes = [
    fallback && !sendsFallback && !isSecret ? `default: ${fallback}` : '',
    isRestricted(parameter) ? 'pasted into a shell, so no quotes or other special characters' : '',
  ]
    .filter(Boolean)
    .join('; ');
  const description = oneLine(
    parameter.description && notes
      ? `${parameter.description} (${notes})`
      : (parameter.description ?? notes),
  );
  const word = {
    type: 'string',
    ...(choices && { enum: [...new Set(choices)] }),
    ...(pattern && { pattern }),
  };
  return {
    ...(type === 'list'
      ? { type: 'array', items: word, ...(isRequired && { minItems: 1 }) }
      : { ...word, type }),
    ...(sendsFallback && { default: fallback }),
    ...(isSecret && { writeOnly: true }),
    ...(description && { description }),
  };
}

function plainPattern({ name, type }: TaskParameter): string {
  if (type === 'list') return PLAIN_WORD;
  return holdsOptions(name) ? PLAIN_WORDS : PLAIN_VALUE;
}
