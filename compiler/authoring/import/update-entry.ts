// An imported entry, rewritten for its task as that is now. What an author has changed stays.
import { isDeepStrictEqual } from 'node:util';
import type { Json, JsonObject } from '../../../runtime/base/api';
import { own } from '../../../runtime/base/json-value';
import type { Parameter } from '../../../runtime/catalog/capability';
import type { Declaration } from '../../build/load/declarations';
import { admitsMoreThan } from '../../json-schema/admits-more';
import { omit, requiredOf } from '../../json-schema/walk';
import { objectOf } from '../../runners/data';
import type { CheckedImport } from '../../runners/fit/check-imports';
import { takesOrderedWords } from '../../runners/fit/fit';
import { isPositional, reasonNotToOffer, recordedIn, spellingOf } from '../../runners/offer';
import type { Call, Task, TaskParameter } from '../../runners/reader';
import type { Fields } from '../../schemas/types';
import { type Argument, argumentsOf } from './arguments';
import { commandFields } from './command-fields';
import { confirmationOf, recordOf } from './draft';

export interface Update {
  /** The entry's fields with those of `shared`, as they are to be. */
  fields: Fields;
  added: string[];
  removed: string[];
}

/** The first release sent each variable of a Taskfile with an env file in a word like this. */
const OLD_TASK_WORD = /^\w+=\{\{env "\w+" \| default \.\w+\}\}$/;

/** `written` is the entry with `shared`. A text says why an author has to make the change. */
export function updateOf(
  checked: CheckedImport,
  task: Task,
  { manifest }: Declaration,
  written: Fields,
): Update | string {
  const { capability, importedFrom } = checked;
  const fits = Object.values(checked.fits);
  const { line } = fits[0] ?? {};
  const fixed = line?.rest.filter(
    (word) => typeof word === 'string' && word !== '--' && !OLD_TASK_WORD.test(word),
  ) as string[];
  const obstacle = reasonNotToOffer(task);
  if (obstacle) return obstacle;
  const call = task.call();
  const recorded = recordedIn(importedFrom);
  const hasOwnVariants =
    Object.values(written.platforms ?? {}).some(Boolean) && importedFrom.runner !== 'just';
  const hasOwnWords =
    !line ||
    line.rest.some(
      (word) => typeof word === 'object' && (word.isJoined || !fits[0]?.links.has(word.argument)),
    ) ||
    (fixed.length > 0 && takesOrderedWords(task));
  if (
    hasOwnWords ||
    hasOwnVariants ||
    Object.keys(written.vars ?? {}).some((name) => `${written.run}`.includes(`{${name}}`)) ||
    capability.adapterType !== 'cli'
  )
    return 'its command line has words that an author wrote';

  const links = new Map(
    fits
      .flatMap((fit) => [...fit.links])
      .sort(([, a], [, b]) => Number(a !== null) - Number(b !== null)),
  );
  const names = new Map(
    [...links].flatMap(([name, parameter]) => (parameter ? [[parameter.name, name]] : [])),
  );
  const properties = objectOf(manifest.argsSchema?.properties);
  const current = (name: string): Argument => ({
    name,
    schema: objectOf(own(properties, name)),
    isRequired: requiredOf(objectOf(manifest.argsSchema)).includes(name),
    written: (own(written.args, name) ?? own(written.args, `${name}?`)) as Argument['written'],
  });
  const isSafe = (name: string): boolean => !checked.misfits.some((one) => one.argument === name);
  // An author's own arguments stay, as does one that is withheld now but held to the author's choices.
  const kept = Object.keys(properties).filter(
    (name) => !links.has(name) || (links.get(name)?.withheld && isSafe(name)),
  );
  const offered = argumentsOf(call, names, kept);
  const isWanted = ({ name, parameter, isRequired }: Argument): boolean => {
    const { isGeneric, delivery } = parameter as TaskParameter;
    const wasTakenOut = isGeneric || recorded?.has(spellingOf(parameter as TaskParameter));
    return links.has(name) || !wasTakenOut || (isRequired && !delivery.env);
  };
  const lastPosition = offered.findLastIndex(
    (one) => isWanted(one) && isPositional(one.parameter as TaskParameter),
  );
  const all = [
    ...offered
      .filter(
        (one, index) =>
          isWanted(one) || (index < lastPosition && isPositional(one.parameter as TaskParameter)),
      )
      .map((one) =>
        names.has(one.parameter?.name as string)
          ? withEdits(one, current(one.name), recorded?.get(one.parameter?.name as string))
          : one,
      ),
    ...kept.map((name) => ({
      ...current(name),
      parameter: links.get(name) ?? undefined,
      delivery: links.get(name)?.delivery ?? deliveryOf(name, capability.parameters, written),
    })),
  ];

  const [command = '', ...start] = line.start.map((word) => word.replace(/^\{root\}\//, ''));
  const hasNewPrompt = call.args.includes('--yes') && !start.includes('--yes');
  const args = [
    ...start.slice(0, -1),
    ...(hasNewPrompt ? ['--yes'] : []),
    ...start.slice(-1),
    ...fixed,
  ];
  const endsOptions = importedFrom.file.endsWith('package.json')
    ? line.rest.includes('--')
    : call.args.includes('--');
  const isFromAnyFolder =
    (call.isFromAnyFolder && capability.executionTarget.cwd === undefined) ||
    line.start.some((word) => word.startsWith('{root}/'));
  const next: Call = {
    ...call,
    command,
    args: endsOptions ? [...args, '--'] : args,
    cwd: undefined,
    isFromAnyFolder,
  };
  const made = commandFields(next, all, {
    file: task.file,
    hasLongTarget: written.run === undefined,
    hasLongArgs:
      written.argsSchema !== undefined ||
      (written.args === undefined && written.run === undefined && all.length > 0),
  });
  const removed = Object.keys(properties).filter((name) => !all.some((one) => one.name === name));
  const confirmation = hasNewPrompt ? confirmationOf(call) : {};
  return {
    fields: {
      ...withCommand(written, made, removed),
      ...confirmation,
      ...(confirmation.policies && {
        policies: [...new Set([...(written.policies ?? []), ...confirmation.policies])],
      }),
      importedFrom: { ...importedFrom, parameters: recordOf(call) },
    },
    added: all.map(({ name }) => name).filter((name) => !Object.hasOwn(properties, name)),
    removed,
  };
}

/** The author's schema, with what the task now demands. `copied` is the default that an import wrote. */
function withEdits(fresh: Argument, old: Argument, copied: string | undefined): Argument {
  const { pattern, choices } = fresh.parameter as TaskParameter;
  const isList = fresh.schema.type === 'array';
  if (
    isList !== (old.schema.type === 'array') ||
    (fresh.schema.type === 'boolean') !== (old.schema.type === 'boolean')
  )
    return fresh;
  const word = isList ? objectOf(old.schema.items) : old.schema;
  const demands = {
    ...(pattern && admitsMoreThan(pattern, word, {}) && { pattern }),
    ...(choices &&
      !(word.enum as string[] | undefined)?.every((one) => choices.includes(one)) && {
        enum: choices,
      }),
  };
  const schema: JsonObject = isList
    ? { ...old.schema, items: { ...word, ...demands } }
    : { ...old.schema, ...demands };
  if (!isList && schema.default === copied) {
    delete schema.default;
    if ('default' in fresh.schema) schema.default = fresh.schema.default as Json;
  }
  const isSame = isDeepStrictEqual(schema, old.schema);
  return {
    ...fresh,
    schema,
    isRequired: fresh.isRequired || old.isRequired,
    written: isSame ? old.written : undefined,
  };
}

function deliveryOf(
  name: string,
  parameters: Parameter[],
  { argMap }: Fields,
): Argument['delivery'] {
  const entry = own(argMap, name);
  if (entry !== undefined) return typeof entry === 'string' ? { flag: entry } : entry;
  const { delivery } = parameters.find((one) => one.name === name) as Parameter;
  return delivery.as === 'env' ? { env: delivery.variable } : undefined;
}

/** The entry with `made` in place of what said the same before. */
function withCommand(written: Fields, made: Fields, removed: string[]): Fields {
  const names = [
    ...removed,
    ...Object.keys({ ...made.args, ...(made.argsSchema?.properties as object) }).map((key) =>
      key.replace('?', ''),
    ),
  ];
  const orNone = <Value extends object>(value: Value): Value | undefined =>
    Object.keys(value).length > 0 ? value : undefined;
  const env = Object.entries(written.env ?? {}).filter(
    ([, value]) => !names.some((name) => value === `{${name}}`),
  );
  const target = omit(objectOf(written.executionTarget), made.run ? ['command', 'args'] : []);
  return {
    ...written,
    ...made,
    ...(made.cwd && (written.cwd ?? target.cwd) && { cwd: written.cwd }),
    executionTarget: orNone({ ...target, ...made.executionTarget }),
    run: made.run,
    args: made.args,
    argsSchema: made.argsSchema && {
      ...omit(objectOf(written.argsSchema), ['required']),
      ...made.argsSchema,
    },
    argMap: made.argMap,
    env: orNone({ ...Object.fromEntries(env), ...made.env }),
    platforms: orNone({
      ...made.platforms,
      ...Object.fromEntries(
        Object.entries(written.platforms ?? {}).filter(([, one]) => one === null),
      ),
    }),
    defaults: written.defaults && orNone(omit(written.defaults as JsonObject, removed)),
  };
}
