// Compiles the steps of one declaration, in order, since each may use what the earlier ones give.
import type { JsonObject } from '../../../../runtime/base/api';
import { joinWords, quoted } from '../../../../runtime/base/text';
import type { Entry, ExecutionTarget, Parameter } from '../../../../runtime/catalog/capability';
import type { CallStep, InlineStep, Step } from '../../../../runtime/catalog/flow';
import { isAmong, valuesWithoutWords } from '../../../../runtime/plan/empty-values';
import type { Collector } from '../../../diagnostics/collector';
import { below, keyOf, type Locator, type Place } from '../../../diagnostics/place';
import type { Declaration } from '../../load/declarations';
import { checkSecretsStayOutOfArgv } from '../parameters';
import { compileCommand, type ShortFields } from '../short/command';
import { Mistake, reporting } from '../short/mistake';
import { isDeclared, lookUp, type Names, type Slot } from '../short/names';
import { type Output, schemaOfData, slotOfOutput, TEXT } from './outputs';
import { wireArguments } from './wiring';

/** A step as the schema lets it be written. Which keys go together is checked here. */
export type WrittenStep = string | StepObject;

interface StepObject extends Omit<ShortFields, 'run'> {
  call?: string;
  run?: string | string[];
  parallel?: WrittenStep[];
  args?: JsonObject;
  as?: string;
  allowFailure?: boolean;
}

/** Gives the capability that a step names. Undefined after a problem, which it has reported. */
export type FindCallee = (name: string, place: Place) => Entry | undefined;

const KEYS_OF_KIND = {
  call: ['args', 'as'],
  run: ['env', 'cwd', 'as'],
  script: ['env', 'cwd', 'as'],
  parallel: [],
} satisfies Record<string, (keyof StepObject)[]>;

export class StepCompiler {
  /** Every output that has been named so far. */
  readonly outputs = new Map<string, Output>();
  /** Those of steps that run beside the one which is being compiled. */
  #beside = new Set<string>();
  #inlineCount = 0;

  constructor(
    private readonly declaration: Declaration,
    private readonly ownNames: Names,
    private readonly findCallee: FindCallee,
    private readonly report: Collector,
  ) {}

  list(steps: WrittenStep[], at: Locator, mayFail = false): Step[] {
    return steps.flatMap((step, index) => this.step(step, below(at, index), mayFail) ?? []);
  }

  step(written: WrittenStep, at: Locator, outerMayFail = false): Step | undefined {
    if (typeof written === 'string') return this.#call({ call: written }, at, at(), outerMayFail);
    const kinds = (Object.keys(KEYS_OF_KIND) as (keyof typeof KEYS_OF_KIND)[]).filter(
      (key) => key in written,
    );
    const [kind] = kinds;
    if (!kind || kinds.length > 1) {
      this.report.add(
        'invalid-step',
        at(),
        `a step needs exactly one of ${joinWords(Object.keys(KEYS_OF_KIND).map(quoted), 'and')}`,
      );
      return undefined;
    }
    const stray = (['args', 'as', 'env', 'cwd'] as const).find(
      (key) => key in written && !(KEYS_OF_KIND[kind] as string[]).includes(key),
    );
    if (stray) {
      const help =
        stray === 'args'
          ? "an inline step names the flow's own arguments"
          : `move it to ${kind === 'call' ? 'that capability' : 'one of the steps'}`;
      this.report.add(
        'invalid-step',
        keyOf(at(stray)),
        `\`${stray}\` does not go with \`${kind}\``,
        { help },
      );
    }
    const mayFail = outerMayFail || written.allowFailure === true;
    const step =
      kind === 'call'
        ? this.#call(written, at, at('call'), mayFail)
        : kind === 'parallel'
          ? this.#parallel(written.parallel ?? [], below(at, 'parallel'), mayFail)
          : this.#lines(written, at, mayFail);
    return step && written.allowFailure ? { ...step, allowFailure: true } : step;
  }

  #parallel(written: WrittenStep[], at: Locator, mayFail: boolean): Step {
    const outer = this.#beside;
    const earlier = new Set(this.outputs.keys());
    const steps = written.flatMap((one, index) => {
      this.#beside = new Set([
        ...outer,
        ...[...this.outputs.keys()].filter((name) => !earlier.has(name)),
      ]);
      return this.step(one, below(at, index), mayFail) ?? [];
    });
    this.#beside = outer;
    return { group: 'parallel', steps };
  }

  #call(
    { call = '', args = {}, as }: StepObject,
    at: Locator,
    place: Place,
    mayFail: boolean,
  ): CallStep | undefined {
    const callee = this.findCallee(call, place);
    const wired = callee && wireArguments(args, callee, this.#names(), at, this.report);
    if (as !== undefined) {
      const schema =
        callee &&
        reporting(this.report, 'invalid-wiring', at('as'), () => schemaOfData(callee.capability));
      this.#name(as, schema, mayFail || callee?.capability.flow?.unlessExists !== undefined, at);
    }
    return callee && wired && { call: callee.capability.id, args: wired, as };
  }

  #lines(written: StepObject, at: Locator, mayFail: boolean): Step | undefined {
    const { run, as } = written;
    if (!Array.isArray(run)) {
      const step = this.#inline({ ...written, run }, at);
      if (as !== undefined) this.#name(as, TEXT, mayFail, at);
      return step && { ...step, as };
    }
    if (as !== undefined)
      this.report.add(
        'invalid-step',
        keyOf(at('as')),
        '`as` names the output of one command, and this is a list of them',
        { help: 'make the line whose output you need a step of its own' },
      );
    const atLine =
      (index: number): Locator =>
      (...path) =>
        path[0] === 'run' ? at('run', index) : at(...path);
    return {
      group: 'sequence',
      steps: run.flatMap(
        (line, index) => this.#inline({ ...written, run: line }, atLine(index)) ?? [],
      ),
    };
  }

  #inline({ run, script, env, cwd }: ShortFields, atStep: Locator): InlineStep | undefined {
    const { manifest, at: atFlow } = this.declaration;
    const names = this.#names();
    const fields = { run, script, env: { ...manifest.env, ...env }, cwd: cwd ?? manifest.cwd };
    const at: Locator = (...path) => {
      const [field, variable = ''] = path;
      const isFlows =
        field === 'vars' ||
        (field === 'cwd' && cwd === undefined) ||
        (field === 'env' && !(variable in (env ?? {})));
      return (isFlows ? atFlow : atStep)(...path);
    };
    const {
      cwd: longCwd,
      env: longEnv,
      passEnv,
    } = (manifest.executionTarget ?? {}) as ExecutionTarget;
    const compiled = compileCommand(
      fields,
      { cwd: longCwd, env: longEnv, passEnv },
      names,
      at,
      true,
      this.report,
    );
    const number = ++this.#inlineCount;
    if (!compiled) return undefined;

    const used = [...compiled.deliveries].map(([name, delivery]) => ({
      name,
      delivery,
      slot: lookUp(names, name) as Slot,
    }));
    const parameters = used.map(
      ({ name, delivery, slot }): Parameter => ({
        name,
        access: 'caller',
        shape: slot.shape,
        delivery,
      }),
    );
    const secrets = used.filter(({ slot }) => slot.isSecret).map(({ name }) => [name]);
    checkSecretsStayOutOfArgv(
      parameters,
      secrets,
      () => at(run === undefined ? 'script' : 'run'),
      this.report,
    );
    const empty = used.flatMap(({ name, delivery, slot }) =>
      slot.default !== undefined && isAmong(slot.default, valuesWithoutWords(delivery))
        ? [[name, [slot.default]]]
        : [],
    );
    return {
      inline: {
        executionTarget: compiled.executionTarget,
        parameters,
        sendsNothingFor: empty.length > 0 ? Object.fromEntries(empty) : undefined,
      },
      number,
      args: Object.fromEntries(used.map(({ name, slot }) => [name, { reference: slot.reference }])),
    };
  }

  #name(name: string, schema: JsonObject | undefined, mayBeMissing: boolean, at: Locator): void {
    if (isDeclared(this.ownNames, name) || this.outputs.has(name))
      this.report.add(
        'invalid-wiring',
        at('as'),
        `\`${name}\` already names an argument, a var or another step`,
        { help: 'choose another name' },
      );
    else this.outputs.set(name, { schema: schema ?? {}, mayBeMissing });
  }

  #names(): Names {
    const visible = [...this.outputs].filter(([name]) => !this.#beside.has(name));
    const outputs = visible.map(([name, output]): [string, Slot] => [
      name,
      slotOfOutput([name], output),
    ]);
    return {
      vars: this.ownNames.vars,
      slots: new Map([...this.ownNames.slots, ...outputs]),
      findOther: (name) => {
        const keys = name.split('.');
        const [first = ''] = keys;
        if (this.#beside.has(first))
          throw new Mistake(
            `\`${first}\` comes from a step that runs at the same time as this one`,
            'move one of the two out of `parallel`',
          );
        const output = this.outputs.get(first);
        return output && slotOfOutput(keys, output);
      },
    };
  }
}
