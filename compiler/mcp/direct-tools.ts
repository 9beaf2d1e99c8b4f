import type { Tool } from '@modelcontextprotocol/server';
import { printable } from '../../runtime/base/text';
import type { Capability } from '../../runtime/catalog/capability';
import { deprecationNotice } from '../../runtime/catalog/capability';
import { toolName } from '../build/resolve/tool-names';
import { offeredSchema } from '../catalog/describe/offered-schema';
import { annotationsFor } from './annotations';
import { portableSchema } from './portable-schema';

export function directTool(capability: Capability): Tool {
  const { summary, recommendedFor, policies, lifecycleState, sideEffects } = capability;
  const description = [
    printable(summary),
    ...(recommendedFor.length > 0 ? [`Recommended for: ${recommendedFor.join(', ')}.`] : []),
    ...(policies.includes('require_confirmation') ? ['A person is asked to confirm it.'] : []),
    ...(lifecycleState === 'deprecated' ? [deprecationNotice(capability)] : []),
  ];
  return {
    name: toolName(capability),
    description: description.join('\n'),
    inputSchema: portableSchema(offeredSchema(capability)) as Tool['inputSchema'],
    annotations: annotationsFor(sideEffects),
  };
}
