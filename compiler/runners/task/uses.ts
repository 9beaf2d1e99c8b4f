// Follows the value of one variable through the tasks that a call runs.
import type { Json } from '../../../runtime/base/api';
import { isObject } from '../../../runtime/base/json-value';
import { allTexts, objectOf, textsOf } from '../data';
import { either, holdsValue, PASTED, QUOTED, type Texts, UNKNOWN } from '../shell/marks';
import { Uses } from '../shell/uses';
import { shellTextsOf, stepsOf, type TaskDefinition } from './definitions';
import { render } from './templates';

/** Every variable that the tasks can see, by each of its definitions. */
export interface Definitions {
  vars: [name: string, value: Json][];
  env: [name: string, value: Json][];
}

/** The templates in a definition. `ref` is an action without its braces. */
export function templatesOf(value: Json): string[] {
  return isObject(value) && typeof value.ref === 'string' ? [`{{${value.ref}}}`] : allTexts(value);
}

export function usesOf(subject: string, tasks: TaskDefinition[], { vars, env }: Definitions): Uses {
  const uses = new Uses();
  const isWords = subject === 'CLI_ARGS';
  const known = new Map<string, Texts>();
  const scripts: Texts[] = [];
  const rendered = (template: string): Texts => render(template, textsFor, uses);
  const defined = (value: Json): Texts => {
    const texts = either(templatesOf(value).map(rendered));
    if (objectOf(value).sh === undefined) return texts;
    scripts.push(texts);
    return [texts.some(holdsValue) ? PASTED : UNKNOWN];
  };
  function textsFor(name: string): Texts {
    // Task has already quoted each word of CLI_ARGS.
    if (name === subject) return [isWords ? `${QUOTED} ${QUOTED}` : PASTED];
    if (name === '*' || (isWords && name === 'CLI_ARGS_LIST')) return [PASTED];
    if (!known.has(name)) {
      known.set(name, [UNKNOWN]);
      known.set(
        name,
        either(
          [...vars, ...env].filter(([key]) => key === name).map(([, value]) => defined(value)),
        ),
      );
    }
    return known.get(name) as Texts;
  }

  // Task evaluates each of these, whether or not a command uses it.
  for (const [name, value] of vars) if (name === subject || objectOf(value).sh) defined(value);
  const holders = env.filter(([, value]) => defined(value).some(holdsValue)).map(([name]) => name);
  for (const task of tasks) {
    const { dir, dotenv, set, shopt } = task.fields;
    const places = [
      dir,
      dotenv,
      set,
      shopt,
      ...task.includes.map((entry) => entry.dir),
      ...stepsOf(task).map((step) => step.task),
    ];
    if (places.flatMap(textsOf).flatMap(rendered).some(holdsValue))
      uses.object('it would choose a task, a folder or an env file');
    scripts.push(...shellTextsOf(task).map(rendered));
  }
  uses.inShell(scripts.flat(), isWords ? holders : [subject, ...holders]);
  return uses;
}
