import type { LaunchPlan } from '../../../runtime/base/api';
import { CapabilityError, usageError } from '../../../runtime/base/errors';
import type { Host } from '../../../runtime/base/host';
import { shellLine } from '../../../runtime/base/shell-line';
import { oneLine, printable } from '../../../runtime/base/text';
import { confinementOf, sandbox } from '../../../runtime/call/confinement';
import { createContext } from '../../../runtime/call/context';
import type { Capability } from '../../../runtime/catalog/capability';
import { declaredFolders } from '../../../runtime/catalog/capability';
import { capabilityOn, platformOf } from '../../../runtime/catalog/platforms';
import type { Target } from '../../../runtime/catalog/target';
import { targetOf } from '../../../runtime/catalog/target';
import { withHostVars } from '../../../runtime/plan/host-vars';
import { planLaunch } from '../../../runtime/plan/launch-plan';
import type { Options } from '../../catalog/call-syntax/options';
import { COMMON_OPTIONS, EXECUTION_ROOT_OPTION } from '../../catalog/call-syntax/options';
import { commandText } from '../../catalog/describe/command-text';
import { declaredTree } from '../../catalog/describe/flow-tree';
import { whenConfined } from '../../catalog/describe/sandbox';
import { whenReady } from '../../catalog/describe/service';
import { findEntry } from '../../catalog/find-entry';
import { hostOf } from '../../catalog/find-project';
import { type Command, projectOf, refuseOperands } from '../command';
import { argumentTable, section } from '../run/capability-help';
import { painter, print, printJson, table } from '../terminal';

export const inspectCommand: Command = {
  usage: ['inspect <path>'],
  options: {
    sandbox: { help: 'Show the plan of `axf run --sandbox`' },
    ...EXECUTION_ROOT_OPTION,
    ...COMMON_OPTIONS,
  },
  operands: 'path',
  run({ options, operands }) {
    if (operands.length === 0)
      throw usageError('`axf inspect` needs the path of a capability', 'see `axf list`');
    const project = projectOf(options);
    const { entry, rest } = findEntry(project.built, operands);
    refuseOperands('inspect', rest);
    const host = hostOf(project);
    const here = capabilityOn(entry.capability, platformOf(host.platform));
    const capability = { ...(here ?? entry.capability), platforms: entry.capability.platforms };
    const target = targetOf(withHostVars(capability, host));
    const launchPlan = here && target.kind === 'process' ? planLaunch(target, host) : undefined;
    if (launchPlan) launchPlan.sandbox = sandboxOf(capability, target, host, options);
    const callees = project.built.calleesOf(capability);
    if (options.has('json')) printJson({ ...capability, launchPlan });
    else
      print(
        describe(capability, launchPlan, capability.flow ? declaredTree(capability, callees) : []),
      );
    return 0;
  },
};

/** As `axf run` would confine it. A host with no sandbox is no error here. */
function sandboxOf(
  capability: Capability,
  target: Target,
  host: Host,
  options: Options,
): LaunchPlan['sandbox'] {
  try {
    const context = createContext(host, { sandbox: { forReaders: options.has('sandbox') } });
    const confinement = confinementOf(capability, target, context);
    return confinement ? sandbox().planOf(confinement) : null;
  } catch (error) {
    if (error instanceof CapabilityError) return null;
    throw error;
  }
}

type Row = (string | undefined)[];

function describe(capability: Capability, plan: LaunchPlan | undefined, tree: string[]): string {
  const { id, summary, executionTarget, origin, deprecation } = capability;
  const paint = painter();
  const rows = (all: Row[]): string =>
    table(
      all.filter(([, value]) => value).map((row) => row.map((cell) => oneLine(cell ?? ''))),
      '  ',
    );

  const places = {
    schema: `the schema in ${origin.manifest}`,
    manifest: origin.manifest,
    mount: origin.mount,
    toolspace: 'the mount file of its toolspace',
    steps: 'its steps',
    sideEffects: `its side effects (${capability.sideEffects})`,
  };
  const values = [
    ...Object.entries(capability.defaults).map(([name, value]) => [
      name,
      JSON.stringify(value),
      `default, from ${places[origin.defaults[name] ?? 'manifest']}`,
    ]),
    ...Object.entries(capability.fixed).map(([name, value]) => [
      name,
      JSON.stringify(value),
      `fixed by ${origin.mount}`,
    ]),
  ];
  const policies = Object.entries(origin.policies).map(([policy, layers]) => [
    policy,
    `from ${layers.map((layer) => places[layer]).join(' and ')}`,
  ]);
  return [
    `${paint('bold', id)}\n${printable(summary)}\n\n`,
    rows([
      [
        'short path',
        capability.path?.replaceAll('.', ' ') ??
          `none${capability.rivals ? `: it clashes with ${capability.rivals.join(', ')}` : ''}`,
      ],
      ['lifecycle', capability.lifecycleState],
      [
        'deprecation',
        deprecation &&
          `${deprecation.reason}${deprecation.replacedBy ? ` (use ${deprecation.replacedBy})` : ''}`,
      ],
      ['side effects', capability.sideEffects],
      ['confined', whenConfined(capability)],
      ['writes', declaredFolders(capability).join(', ')],
      ['prompt', capability.prompt],
      ['owner', capability.owner],
      ['provider', capability.provider],
      ['recommended for', capability.recommendedFor.join(', ')],
      [
        'output',
        `${capability.outputModes.join(' or ')}${capability.outputSchema ? ', checked by a schema' : ''}`,
      ],
      ['success codes', plan && capability.successExitCodes.join(', ')],
      ['timeout', capability.timeoutMs ? `${capability.timeoutMs} ms` : undefined],
      [
        'handler',
        executionTarget.handler &&
          `${executionTarget.handler} (${executionTarget.module ?? 'built in'})`,
      ],
      ['command', plan && commandText(capability)],
      ['service', capability.service && whenReady(capability.service)],
      ['background', capability.background && 'a long call over MCP becomes a job'],
      ['env files', capability.envFiles?.join(', ')],
      ...Object.entries(capability.platforms ?? {}).map(([platform, variant]) => [
        `on ${platform}`,
        variant === null
          ? 'not supported'
          : variant.flow?.steps
            ? 'other steps'
            : commandText({ ...capability, ...variant }),
      ]),
      ['private', capability.private && 'only a step or a need can call it'],
      ['manifest', origin.manifest],
      ['mounted', origin.mount && `from ${origin.source} by ${origin.mount}`],
    ]),
    section('Arguments', argumentTable(capability)),
    section('Steps', tree.map((line) => `  ${line}\n`).join('')),
    section('Values', rows(values)),
    section('Policies', rows(policies)),
    section('Launch plan', plan ? rows(planRows(plan)) : ''),
  ].join('');
}

function planRows(plan: LaunchPlan): Row[] {
  return [
    ['starts', shellLine([plan.command, ...plan.argsPrefix])],
    ['requested', plan.requestedCommand],
    [
      'resolved',
      plan.resolvedCommand ? `${plan.resolvedCommand} (${plan.commandSource})` : 'not found',
    ],
    ['strategy', plan.launchStrategy],
    ['target', plan.targetPath ? `${plan.targetPath} (${plan.targetSource})` : undefined],
    ['cwd', `${plan.cwd} (${plan.cwdSource})`],
    ['sandbox', plan.sandbox?.kind],
    ...(plan.sandbox?.writable ?? []).map((folder) => ['may write', folder]),
    ...(plan.problems ?? []).map(({ message, hint }) => ['problem', `${message}; ${hint}`]),
  ];
}
