import type { Tool } from '@modelcontextprotocol/server';
import { printable } from '../../runtime/base/text';
import type { Capability } from '../../runtime/catalog/capability';
import { commandPath, deprecationNotice } from '../../runtime/catalog/capability';
import { toolName } from '../build/resolve/tool-names';
import { offeredSchema } from '../catalog/describe/offered-schema';
import { propertiesOf } from '../json-schema/walk';
import { annotationsFor } from './annotations';
import { portableSchema } from './portable-schema';
import { outputSchemaOf } from './results/output-schema';

export const RERUN = { type: 'boolean', description: 'Even if up to date' } as const;

export function directTool(capability: Capability, takesRerun: boolean): Tool {
  const schema = portableSchema(offeredSchema(capability));
  const { summary, recommendedFor, policies, lifecycleState, sideEffects } = capability;
  const description = [
    printable(summary),
    ...(recommendedFor.length > 0 ? [`Recommended for: ${recommendedFor.join(', ')}.`] : []),
    ...(policies.includes('require_confirmation') ? ['A person is asked to confirm it.'] : []),
    ...(capability.service
      ? ['It runs until it is stopped, and returns a job when it is ready.']
      : []),
    ...(capability.background ? ['If it takes over 20 seconds, it returns a job.'] : []),
    ...(lifecycleState === 'deprecated' ? [deprecationNotice(capability)] : []),
  ];
  return {
    name: toolName(capability),
    title: commandPath(capability),
    description: description.join('\n'),
    inputSchema: (takesRerun
      ? { ...schema, properties: { ...propertiesOf(schema), rerun: RERUN } }
      : schema) as Tool['inputSchema'],
    outputSchema: outputSchemaOf(capability) as Tool['outputSchema'],
    annotations: annotationsFor(sideEffects),
    // Claude Code then prompts, whatever its settings allow.
    ...(policies.includes('require_confirmation') && {
      _meta: { 'anthropic/requiresUserInteraction': true },
    }),
  };
}
