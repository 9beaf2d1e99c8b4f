import type { Json } from '../../../runtime/base/api';
import { omit } from '../../json-schema/walk';
import { allTexts, listOf, objectOf, textOf } from '../data';
import { reachable, restParameter, type TaskParameter } from '../reader';
import { keepsQuoting } from '../shell-text';
import { isAmbient, variableParameter } from '../variables';
import type { TaskDefinition } from './taskfile';

const TEMPLATE = /\{\{-?(.*?)-?\}\}/gs;
const BUILT_IN =
  /^(CLI_\w+|TASK(FILE)?(_\w+)?|ROOT_\w+|USER_WORKING_DIR|ALIAS|MATCH|EXIT_CODE|CHECKSUM|TIMESTAMP|\w+_SEPARATOR)$/;
/** Task expands a template in any word of its command line. */
const NO_TEMPLATE = '^(?![\\s\\S]*\\{\\{)';

export function variablesIn(text: string): string[] {
  return [...text.matchAll(TEMPLATE)].flatMap(([, action = '']) =>
    Array.from(
      action.replace(/"[^"]*"/g, '').matchAll(/(?<![\w)])\.([A-Za-z_]\w*)/g),
      ([, name]) => name as string,
    ),
  );
}

/** What a caller can give to the first of these tasks, which runs the others. */
export function taskInputs(tasks: TaskDefinition[]): {
  words: string[];
  parameters: TaskParameter[];
} {
  const scopes = [...new Set(tasks.flatMap((task) => task.scopes))];
  const steps = tasks.flatMap(({ fields }) =>
    [...listOf(fields.deps), ...listOf(fields.cmds)].map(objectOf),
  );
  const tables = [...scopes, ...tasks.map(({ fields }) => fields), ...steps].map(
    ({ vars }) => vars,
  );
  const definitions = [...tables, ...scopes.map(({ env }) => env)].flatMap((table) =>
    Object.entries(objectOf(table)),
  );
  const valuesOf = (name: string): Json[] =>
    definitions.filter(([key]) => key === name).map(([, value]) => value);
  const required = new Map(
    tasks
      .flatMap(({ fields }) => listOf(objectOf(fields.requires).vars))
      .map((one) => [`${objectOf(one).name ?? one}`, objectOf(one).enum]),
  );

  const ownTexts = tasks.flatMap(({ fields }) =>
    allTexts(omit(fields, ['desc', 'summary', 'prompt', 'label', 'vars', 'env'])),
  );
  const environment = tasks.flatMap(({ fields }) => Object.values(objectOf(fields.env)));
  const mentioned = (value: Json): string[] => allTexts(value).flatMap(variablesIn);
  const templated = reachable(mentioned([ownTexts, environment]), (name) =>
    mentioned(valuesOf(name)),
  );
  const names = [...new Set([...required.keys(), ...templated])];
  // A variable that is defined from itself counts where it is used, unless `sh:` defines it.
  const shellTexts = (name: string): string[] => [
    ...ownTexts,
    ...environment.flatMap((value) => allTexts(objectOf(value).sh)),
    ...names.flatMap((other) =>
      valuesOf(other).flatMap((value) => allTexts(other === name ? objectOf(value).sh : value)),
    ),
  ];
  const loops = steps.filter((step) => step.for).map((step) => objectOf(step.for));
  const ofLoops = loops.flatMap((loop) => [loop.as ?? 'ITEM', 'KEY']);
  const isPasted = (name: string): boolean =>
    loops.some((loop) => loop.var === name) || shellTexts(name).some((text) => pastes(text, name));
  // In a template a dotenv file beats the environment, but not the command line.
  const hasDotenv = scopes.some(({ dotenv }) => dotenv);

  const words: string[] = [];
  const parameters = names.flatMap((name): TaskParameter | [] => {
    const values = valuesOf(name);
    const isOpen = values.every((value) => mentioned(value).includes(name));
    const isOffered = /^[A-Za-z]\w*$/.test(name) && !BUILT_IN.test(name) && !ofLoops.includes(name);
    if (!isOffered || !isOpen || isAmbient(name)) return [];
    const choices = required.get(name);
    const fallback = values
      .map((value) => /\bdefault\s+"([^"\\]*)"/.exec(textOf(value) ?? '')?.[1])
      .find(Boolean);
    const parameter = variableParameter(name, {
      isRequired: required.has(name) && fallback === undefined,
      choices: Array.isArray(choices) && choices.length > 0 ? choices.map(String) : undefined,
      fallback,
      isPasted: isPasted(name),
    });
    if (!hasDotenv) return parameter;
    // The dotenv file may supply it, and Task still checks that something does.
    if (!templated.includes(name)) return { ...parameter, isRequired: false };
    words.push(`${name}={{env "${name}" | default .${name}}}`);
    return parameter;
  });

  const forwarded = names.filter((name) => name.startsWith('CLI_ARGS'));
  if (forwarded.length === 0) return { words, parameters };
  const rest = restParameter(
    'The words of CLI_ARGS',
    forwarded.some(isPasted) ? { isPasted: true } : { pattern: NO_TEMPLATE },
  );
  return { words: [...words, '--'], parameters: [...parameters, rest] };
}

/** Whether the value can become shell text. Task has already quoted each word of CLI_ARGS. */
function pastes(text: string, name: string): boolean {
  const quoted =
    name === 'CLI_ARGS'
      ? `^\\.${name}$`
      : `^((shellQuote|q) \\.${name}|\\.${name} ?\\| ?(shellQuote|q))$`;
  return [...text.matchAll(TEMPLATE)].some(
    ({ 0: whole, 1: action = '', index }) =>
      variablesIn(whole).includes(name) &&
      !(new RegExp(quoted).test(action.trim()) && keepsQuoting(text.slice(0, index))),
  );
}
