// A task as the fields of a draft manifest.
import { oneLine } from '../../../runtime/base/text';
import { PLAIN_PATTERNS } from '../../../runtime/validation/plain-words';
import { shorten } from '../../catalog/describe/shorten';
import { allParameters, recordFor } from '../../runners/offer';
import type { Call, Task } from '../../runners/reader';
import type { Fields } from '../../schemas/types';
import { argumentsOf } from './arguments';
import { commandFields } from './command-fields';

const LONGEST_SUMMARY = 160;

export interface Draft {
  task: Task;
  fields: Fields;
  /** The arguments that take only plain words, because the task pastes them into a shell. */
  restricted: string[];
  withheld: Withheld[];
}

export interface Withheld {
  name: string;
  reason: string;
}

export function draftOf(task: Task): Draft {
  const call = task.call();
  const offered = argumentsOf(call);
  const fields: Fields = {
    summary: summaryOf(task),
    ...commandFields(call, offered, { file: task.file }),
    sideEffects: 'unknown',
    lifecycleState: 'draft',
    ...confirmationOf(call),
    importedFrom: {
      runner: task.runner,
      file: task.file,
      task: task.task,
      parameters: recordOf(call),
    },
  };
  const restricted = offered.filter(
    ({ parameter }) =>
      !parameter?.isGeneric && Object.values(PLAIN_PATTERNS).includes(parameter?.pattern ?? ''),
  );
  return {
    task,
    fields,
    restricted: restricted.map(({ name }) => name),
    withheld: withheldOf(call),
  };
}

function summaryOf({ description, commands, task, file }: Task): string {
  const command = commands
    ?.split('\n')
    .map(oneLine)
    .find((line) => /^(?!#|set [-+]|$)/.test(line));
  const summary =
    description?.trim().split('\n')[0] ||
    (command ? `Run \`${command}\`` : `Run ${task} from ${file}`);
  return shorten(summary, LONGEST_SUMMARY).toWellFormed();
}

/** Unknown side effects need confirmation anyway; the policy keeps it once they are known. */
export function confirmationOf({ prompts = [] }: Call): Pick<Fields, 'policies' | 'prompt'> {
  if (prompts.length === 0) return {};
  const prompt = oneLine([...new Set(prompts)].join(' ')).toWellFormed();
  return { policies: ['require_confirmation'], ...(prompt && { prompt }) };
}

/** What `importedFrom.parameters` holds: those that the task declares and an import offers. */
export function recordOf(call: Call): string[] | undefined {
  const names = allParameters(call)
    .flat()
    .filter((one) => !one.withheld && !one.isGeneric)
    .map(recordFor);
  return names.length > 0 ? [...new Set(names)] : undefined;
}

function withheldOf(call: Call): Withheld[] {
  const all = allParameters(call)
    .flat()
    .flatMap(({ name, withheld }) =>
      withheld && withheld.kind !== 'constant'
        ? [[name, { name, reason: withheld.reason }] as const]
        : [],
    );
  return [...new Map(all).values()];
}
