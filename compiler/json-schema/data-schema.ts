import type { JsonObject } from '../../runtime/base/api';
import type { Capability } from '../../runtime/catalog/capability';

/** The schema of a call's `data`, which for lines and JSON lines is a list. Undefined when nothing describes it. */
export function dataSchemaOf({
  outputModes,
  outputSchema,
}: Partial<Pick<Capability, 'outputModes' | 'outputSchema'>>): JsonObject | undefined {
  if (outputModes?.includes('lines')) return { type: 'array', items: { type: 'string' } };
  if (!outputModes?.includes('jsonl')) return outputSchema;
  const { $defs, ...items } = outputSchema ?? {};
  return { type: 'array', items, ...($defs !== undefined && { $defs }) };
}
