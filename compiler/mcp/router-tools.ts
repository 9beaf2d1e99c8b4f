// Five tools of fixed size that reach a catalog of any size.
import type { Tool } from '@modelcontextprotocol/server';
import type { JsonObject, SideEffects } from '../../runtime/base/api';
import { CapabilityError } from '../../runtime/base/errors';
import { isObject, own } from '../../runtime/base/json-value';
import { joinWords, quoted } from '../../runtime/base/text';
import { lowestCeiling } from '../../runtime/call/permissions';
import { type Capability, commandPath } from '../../runtime/catalog/capability';
import { guideSections, guideText } from '../catalog/describe/guide';
import { NOT_EMPTY, offeredSchema } from '../catalog/describe/offered-schema';
import { annotationsFor } from './annotations';
import { callCapability, type ToolContext, type ToolResult } from './call';
import { textResult } from './results';
import { signatureLine } from './signature';

type Input = Record<string, unknown>;

interface RouterTool {
  description: string;
  properties: Record<string, JsonObject & { type: keyof typeof TYPES }>;
  required?: string[];
  /** The most that it can do. */
  sideEffects: SideEffects;
  call(input: Input, context: ToolContext): ToolResult | Promise<ToolResult>;
}

const DEFAULT_LIMIT = 5;
const MAX_LIMIT = 50;
const TYPES = {
  string: { name: 'a string', fits: (value: unknown) => typeof value === 'string' },
  object: { name: 'an object', fits: isObject },
  integer: {
    name: `a whole number from 1 to ${MAX_LIMIT}`,
    fits: (value: unknown) =>
      Number.isInteger(value) && Number(value) >= 1 && Number(value) <= MAX_LIMIT,
  },
};
const ID = { type: 'string', description: 'An ID from search or guide' } as const;
const CALL: Pick<RouterTool, 'properties' | 'required'> = {
  properties: {
    id: ID,
    args: { type: 'object', description: 'Its arguments, by name', additionalProperties: true },
  },
  required: ['id'],
};

const TOOLS: Record<string, RouterTool> = {
  search: {
    description:
      "Find this repository's commands (tests, builds, git, deploys and so on) by what they do. " +
      'Each result is `id(arguments) [side effects] summary`, usually enough to run it.',
    properties: {
      query: { type: 'string', description: 'What you want to do, in plain words' },
      limit: { type: 'integer', minimum: 1, maximum: MAX_LIMIT, default: DEFAULT_LIMIT },
    },
    required: ['query'],
    sideEffects: 'none',
    call({ query, limit }, { offer }) {
      const found = offer.search(query as string, (limit ?? DEFAULT_LIMIT) as number);
      if (found.length > 0) return textResult(found.map(signatureLine).join('\n'));
      return textResult(`Nothing matches. ${overview(offer.capabilities)}${offer.staleNote()}`);
    },
  },
  guide: {
    description:
      'What the team runs at the start of work, for validation and at handoff. It runs nothing.',
    properties: {
      intent: { type: 'string', description: 'Only this one, such as validation' },
    },
    sideEffects: 'none',
    call({ intent }, { offer }) {
      const only = (intent || undefined) as string | undefined;
      const recommended = offer.capabilities.filter(
        ({ recommendedFor }) => recommendedFor.length > 0,
      );
      const sections = guideSections(offer.fresh(recommended), only);
      if (sections.length === 0)
        return textResult(
          `Nothing is recommended. ${overview(offer.capabilities)}${offer.staleNote()}`,
        );
      const more = (name: string): string => `call guide with the intent ${name}`;
      return textResult(guideText(sections, signatureLine, only ? undefined : more));
    },
  },
  inspect: {
    description: "One command's full description, argument schema and output schema.",
    properties: { id: ID },
    required: ['id'],
    sideEffects: 'none',
    call: ({ id }, { offer }) =>
      textResult(JSON.stringify(details(offer.open(offer.find(id as string)).entry.capability))),
  },
  run: {
    description: 'Run a command. Use run_read_only for one whose side effects are none or read.',
    ...CALL,
    sideEffects: 'unknown',
    call: ({ id, args }, context) =>
      callCapability(context.offer.find(id as string), args ?? {}, context),
  },
  run_read_only: {
    description: 'Run a command whose side effects are none or read. It refuses any other.',
    ...CALL,
    sideEffects: 'read',
    call: ({ id, args }, context) =>
      callCapability(context.offer.find(id as string), args ?? {}, { ...context, readOnly: true }),
  },
};

export function routerTools(ceiling: SideEffects | undefined): Tool[] {
  return Object.entries(TOOLS).map(
    ([name, { description, properties, required, sideEffects }]) => ({
      name,
      description,
      inputSchema: { type: 'object', properties, required, additionalProperties: false },
      annotations: annotationsFor(lowestCeiling([sideEffects, ceiling]) as SideEffects),
    }),
  );
}

export function isRouterTool(name: string): boolean {
  return Object.hasOwn(TOOLS, name);
}

export async function callRouterTool(
  name: string,
  input: Input,
  context: ToolContext,
): Promise<ToolResult> {
  const { properties, required = [], call } = TOOLS[name] as RouterTool;
  const refuse = (message: string): never => {
    const takes = `\`${name}\` takes ${joinWords(Object.keys(properties).map(quoted), 'and')}`;
    const where = properties.args ? "; the command's own arguments go inside `args`" : '';
    throw new CapabilityError('invalid_args', message, takes + where);
  };
  for (const key of new Set([...Object.keys(input), ...required])) {
    const { type } = own(properties, key) ?? refuse(`\`${name}\` has no argument ${quoted(key)}`);
    // Some models send null for what they leave out.
    const isAbsent = input[key] === undefined || input[key] === null;
    if (isAbsent && required.includes(key)) refuse(`${quoted(key)} is required`);
    if (!isAbsent && !TYPES[type].fits(input[key]))
      refuse(`${quoted(key)} must be ${TYPES[type].name}`);
  }
  return call(input, context);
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
  const { outputModes, outputSchema, timeoutMs } = capability;
  const ownStart = `axf run ${commandPath(capability)} `;
  const examples = capability.examples.filter(
    (line) => line.startsWith(ownStart) && !line.includes(' -- '),
  );
  return {
    ...{ id, summary, sideEffects, lifecycleState, deprecation, policies, recommendedFor },
    ...{ argsSchema, outputModes, outputSchema, timeoutMs, examples },
  };
}
