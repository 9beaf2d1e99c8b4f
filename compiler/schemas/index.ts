import { capabilitySchema, moduleSchema } from './capability';
import { mountSchema } from './mount';
import { workspaceSchema } from './workspace';

/** Published as axf-compiler/schemas/<kind>.schema.json. types.ts is generated from them. */
export const FILE_SCHEMAS = {
  capability: capabilitySchema,
  module: moduleSchema,
  mount: mountSchema,
  workspace: workspaceSchema,
};

export type SourceKind = keyof typeof FILE_SCHEMAS;
