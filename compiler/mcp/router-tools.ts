import type { JsonObject } from '../../runtime/base/api';
import { type Capability, commandPath } from '../../runtime/catalog/capability';
import { guideSections, guideText } from '../catalog/describe/guide';
import { NOT_EMPTY, offeredSchema } from '../catalog/describe/offered-schema';
import { callCapability, type ToolContext, type ToolResult } from './call';
import { RERUN } from './direct-tools';
import type { JobList } from './jobs/job-list';
import type { Input, OwnTool } from './own-tools';
import { textResult } from './results/result';
import { signatureLine } from './signature';

const DEFAULT_LIMIT = 5;
const MAX_LIMIT = 50;
const ID = { type: 'string', description: 'An ID from search or guide' } as const;
const CALL: Pick<OwnTool, 'properties' | 'required'> = {
  properties: {
    id: ID,
    args: { type: 'object', description: 'Its arguments, by name', additionalProperties: true },
    background: { type: 'boolean', description: 'After 20 s, go on as a job' },
    rerun: RERUN,
  },
  required: ['id'],
};

export const ROUTER_TOOLS: Record<string, OwnTool> = {
  search: {
    title: 'Search commands',
    description:
      "Find this repository's commands (tests, builds, git, deploys and so on) by what they do. " +
      'Each result is `id(arguments) [side effects] summary`, usually enough to run it.',
    properties: {
      query: { type: 'string', description: 'What you want to do, in plain words' },
      limit: { type: 'integer', minimum: 1, maximum: MAX_LIMIT, default: DEFAULT_LIMIT },
    },
    required: ['query'],
    sideEffects: 'none',
    call({ query, limit }, { offer, jobs }) {
      const found = offer.search(query as string, (limit ?? DEFAULT_LIMIT) as number);
      if (found.length > 0) return answer(jobs, found.map(signatureLine).join('\n'));
      return answer(jobs, `Nothing matches. ${overview(offer.capabilities)}${offer.staleNote()}`);
    },
  },
  guide: {
    title: 'What to run',
    description:
      'What the team runs at the start of work, for validation and at handoff. It runs nothing.',
    properties: {
      intent: { type: 'string', description: 'Only this one, such as validation' },
    },
    sideEffects: 'none',
    call({ intent }, { offer, jobs }) {
      const only = (intent || undefined) as string | undefined;
      const recommended = offer.capabilities.filter(
        ({ recommendedFor }) => recommendedFor.length > 0,
      );
      const sections = guideSections(offer.fresh(recommended), only);
      if (sections.length === 0)
        return answer(
          jobs,
          `Nothing is recommended. ${overview(offer.capabilities)}${offer.staleNote()}`,
        );
      const more = (name: string): string => `call guide with the intent ${name}`;
      return answer(jobs, guideText(sections, signatureLine, only ? undefined : more));
    },
  },
  inspect: {
    title: 'Inspect a command',
    description: "One command's full description, argument schema and output schema.",
    properties: { id: ID },
    required: ['id'],
    sideEffects: 'none',
    call: ({ id }, { offer, jobs }) =>
      answer(jobs, JSON.stringify(details(offer.open(offer.find(id as string)).entry.capability))),
  },
  run: {
    title: 'Run a command',
    description: 'Run a command. Use run_read_only for one whose side effects are none or read.',
    ...CALL,
    sideEffects: 'unknown',
    runsCapability: true,
    call: (input, context) => run(input, context, false),
  },
  run_read_only: {
    title: 'Run a read-only command',
    description: 'Run a command whose side effects are none or read. It refuses any other.',
    ...CALL,
    sideEffects: 'read',
    runsCapability: true,
    call: (input, context) => run(input, context, true),
  },
};

function answer(jobs: JobList, text: string): ToolResult {
  return textResult(text, (whole) => jobs.keep(whole));
}

function run(
  { id, args = {}, background, rerun }: Input,
  context: ToolContext,
  readOnly: boolean,
): Promise<ToolResult> {
  context.record.describeUnknown(id as string, args);
  const tool = { ...context, readOnly, background: background === true, rerun: rerun === true };
  return callCapability(context.offer.find(id as string), args as JsonObject, tool);
}

/** Words that a next search can use. */
function overview(capabilities: Capability[]): string {
  const groups = [...new Set(capabilities.map(({ id }) => id.split('.')[1]))];
  if (groups.length === 0) return 'This server offers no commands.';
  const more = groups.length > 40 ? ', …' : '';
  return `Try \`search\` with other words. The commands are about: ${groups.slice(0, 40).join(', ')}${more}`;
}

/** What a caller needs, and nothing of where it came from, which may be outside the fence. */
function details(capability: Capability): object {
  const { id, summary, sideEffects, lifecycleState, deprecation, policies, recommendedFor } =
    capability;
  const argsSchema = JSON.parse(
    JSON.stringify(offeredSchema(capability), (key, value) =>
      key === NOT_EMPTY ? undefined : value,
    ),
  );
  const { outputModes, outputSchema, timeoutMs, service, background } = capability;
  const ownStart = `axf run ${commandPath(capability)} `;
  const examples = capability.examples.filter(
    (line) => line.startsWith(ownStart) && !line.includes(' -- '),
  );
  return {
    ...{ id, summary, sideEffects, lifecycleState, deprecation, policies, recommendedFor },
    ...{ argsSchema, outputModes, outputSchema, timeoutMs, service, background, examples },
  };
}
