// What a caller can give to a task. A value goes into the environment, where any text is safe.
import type { Json, JsonObject } from '../../../runtime/base/api';
import { NO_TEMPLATE } from '../../../runtime/validation/plain-words';
import { omit } from '../../json-schema/walk';
import { allTexts, listOf, objectOf, textOf } from '../data';
import { reachable, restParameter, type TaskParameter, withheldAs } from '../reader';
import { isAmbient, variableParameter } from '../variables';
import { stepsOf, type TaskDefinition, type Taskfiles } from './definitions';
import { variablesIn } from './templates';
import { type Definitions, templatesOf, usesOf } from './uses';

const BUILT_IN =
  /^(CLI_\w+|TASK(FILE)?(_\w+)?|ROOT_\w+|USER_WORKING_DIR|ALIAS|MATCH|EXIT_CODE|CHECKSUM|TIMESTAMP|\w+_SEPARATOR)$/;

type Table = Definitions['vars'];

export function mentionedIn(value: Json): string[] {
  return templatesOf(value).flatMap(variablesIn);
}

export function tableOf(owners: JsonObject[], key: 'vars' | 'env'): Table {
  return owners.flatMap((owner) => Object.entries(objectOf(owner[key])));
}

/** The parameters of the first of these tasks, which runs the others, and every variable that they use. */
export function taskInputs(
  tasks: TaskDefinition[],
  { tops, unread }: Taskfiles,
): { parameters: TaskParameter[]; used: string[] } {
  const ownFields = tasks.map(({ fields }) => fields);
  const steps = tasks.flatMap(stepsOf);
  const includes = tasks.flatMap((task) => task.includes);
  const globals = [...tableOf(tops, 'env'), ...tableOf(tops, 'vars')];
  const locals = [
    ...tableOf([...includes, ...ownFields, ...steps], 'vars'),
    ...steps.flatMap(loopVariables),
  ];
  const definitions = {
    vars: [...tableOf(tops, 'vars'), ...locals],
    env: tableOf([...tops, ...ownFields], 'env'),
  };
  const valuesIn = (table: Table, name: string): Json[] =>
    table.filter(([key]) => key === name).map(([, value]) => value);
  const required = new Map(
    ownFields
      .flatMap((fields) => listOf(objectOf(fields.requires).vars))
      .map((one) => [`${objectOf(one).name ?? one}`, objectOf(one).enum]),
  );
  const ownTexts = [
    ...ownFields.map((fields) =>
      omit(fields, ['desc', 'summary', 'prompt', 'label', 'vars', 'env']),
    ),
    ...tableOf(ownFields, 'env').map(([, value]) => value),
    ...steps.flatMap(loopVariables).map(([, value]) => value),
    ...tableOf(steps, 'vars').map(([, value]) => value),
    ...includes.map(({ dir = '' }) => dir),
  ];
  const templated = reachable(ownTexts.flatMap(mentionedIn), (name) =>
    valuesIn([...globals, ...locals], name).flatMap(mentionedIn),
  );
  // Globals from an unread include or an env file beat the environment in a template, but not the command line.
  const hasHiddenGlobals = unread.length > 0 || tops.some(({ dotenv }) => dotenv);
  const hasDotenv = [...tops, ...ownFields].some(({ dotenv }) => dotenv);

  const parameterFor = (name: string): TaskParameter => {
    const values = valuesIn([...globals, ...locals], name);
    const choices = required.get(name);
    const fallback = values
      .map((value) => /\bdefault\s+"([^"\\]*)"/.exec(textOf(value) ?? '')?.[1])
      .find(Boolean);
    const isSet = (value: Json): boolean => !mentionedIn(value).includes(name);
    const setGlobally = valuesIn(globals, name).filter(isSet);
    const parameter = variableParameter(name, {
      // Task still checks that something supplies it.
      isRequired: required.has(name) && values.length === 0 && !hasDotenv,
      choices: Array.isArray(choices) && choices.length > 0 ? choices.map(String) : undefined,
      fallback,
    });
    // A task that is included with options gets the global variables again, over the command line's.
    if (valuesIn(locals, name).some(isSet) || (includes.length > 0 && setGlobally.length > 0))
      return withheldAs(
        values.every(isSet) && !required.has(name) ? 'constant' : 'lost',
        'the Taskfile sets it',
        parameter,
      );
    const isMeantToBeSet =
      required.has(name) ||
      values.length === 0 ||
      values.some((value) => !isSet(value) || (value ?? '') === '');
    if (!isMeantToBeSet) return withheldAs('constant', 'the Taskfile sets it', parameter);
    const judged = usesOf(name, tasks, definitions).judge(parameter);
    if (!templated.includes(name) || !(hasHiddenGlobals || setGlobally.length > 0)) return judged;
    // The command line replaces a global variable where it stands, and adds any other at the end.
    const place = globals.findLastIndex(([key]) => key === name);
    const isSetInPlace = valuesIn(tableOf(tops, 'vars'), name).length > 0;
    const early = globals.find(
      ([key, value], index) =>
        key !== name &&
        templated.includes(key) &&
        mentionedIn(value).includes(name) &&
        (index < place || !isSetInPlace),
    );
    if (early || (includes.length > 0 && unread.length > 0))
      return withheldAs(
        'lost',
        `${early?.[0] ?? 'an included file'} may take another value for it`,
        parameter,
      );
    return { ...judged, delivery: { env: name, with: [`${name}={{env "${name}"}}`] } };
  };

  const used = [...new Set([...required.keys(), ...templated])];
  const parameters = used
    .filter((name) => /^[A-Za-z]\w*$/.test(name) && !BUILT_IN.test(name) && !isAmbient(name))
    .map(parameterFor);
  if (!used.some((name) => name.startsWith('CLI_ARGS'))) return { parameters, used };
  const rest = restParameter('The words of CLI_ARGS', { pattern: NO_TEMPLATE, isGeneric: false });
  return { parameters: [...parameters, usesOf('CLI_ARGS', tasks, definitions).judge(rest)], used };
}

function loopVariables({ for: loop }: JsonObject): Table {
  if (loop === undefined) return [];
  const { as = 'ITEM', var: source } = objectOf(loop);
  const items = source === undefined ? allTexts(loop) : [`{{.${source}}}`];
  return source === undefined
    ? [[`${as}`, items]]
    : [
        [`${as}`, items],
        ['KEY', items],
      ];
}
