// The server's own tools, as opposed to those of capabilities.
import type { Tool } from '@modelcontextprotocol/server';
import type { JsonObject, SideEffects } from '../../runtime/base/api';
import { CapabilityError } from '../../runtime/base/errors';
import { isObject, own } from '../../runtime/base/json-value';
import { joinWords, quoted } from '../../runtime/base/text';
import { lowestCeiling } from '../../runtime/call/permissions';
import { annotationsFor } from './annotations';
import type { ToolContext, ToolResult } from './call';

export type Input = Record<string, unknown>;

type Property = JsonObject & {
  type: 'string' | 'integer' | 'boolean' | 'object';
  minimum?: number;
  maximum?: number;
};

export interface OwnTool {
  title: string;
  description: string;
  properties: Record<string, Property>;
  required?: string[];
  /** The most that it can do. */
  sideEffects: SideEffects;
  /** It records its call as that capability's. */
  runsCapability?: true;
  /** `input` has been checked, and has no null. */
  call(input: Input, context: ToolContext): ToolResult | Promise<ToolResult>;
}

export function ownTool(name: string, tool: OwnTool, ceiling: SideEffects | undefined): Tool {
  const { title, description, properties, required, sideEffects } = tool;
  return {
    name,
    title,
    description,
    inputSchema: { type: 'object', properties, required, additionalProperties: false },
    annotations: annotationsFor(lowestCeiling([sideEffects, ceiling]) as SideEffects),
  };
}

/** What a value should have been; undefined when it fits. */
function expectationOf({ type, minimum, maximum }: Property, value: unknown): string | undefined {
  if (type === 'object') return isObject(value) ? undefined : 'an object';
  if (type !== 'integer') return typeof value === type ? undefined : `a ${type}`;
  const number = value as number;
  if (Number.isInteger(number) && number >= (minimum ?? number) && number <= (maximum ?? number))
    return undefined;
  const bounds = [minimum === undefined ? '' : ` from ${minimum}`, maximum ? ` to ${maximum}` : ''];
  return `a whole number${bounds.join('')}`;
}

export async function callOwnTool(
  name: string,
  { properties, required = [], runsCapability, call }: OwnTool,
  input: Input,
  context: ToolContext,
): Promise<ToolResult> {
  const refuse = (message: string): never => {
    const takes = `\`${name}\` takes ${joinWords(Object.keys(properties).map(quoted), 'and')}`;
    const where = properties.args ? "; the command's own arguments go inside `args`" : '';
    throw new CapabilityError('invalid_args', message, takes + where);
  };
  context.record.describeUnknown(name, input, (key) => key === 'id' || key === 'job');
  const given: Input = {};
  for (const key of new Set([...Object.keys(input), ...required])) {
    const property = own(properties, key) ?? refuse(`\`${name}\` has no argument ${quoted(key)}`);
    // Some models send null for what they leave out.
    if (input[key] === undefined || input[key] === null) {
      if (required.includes(key)) refuse(`${quoted(key)} is required`);
      continue;
    }
    const expected = expectationOf(property, input[key]);
    if (expected) refuse(`${quoted(key)} must be ${expected}`);
    given[key] = input[key];
  }
  if (runsCapability) return call(given, context);
  context.record.describeUnknown(name, given, () => true);
  const result = await call(given, context);
  context.record.finish({ ok: true });
  return result;
}
