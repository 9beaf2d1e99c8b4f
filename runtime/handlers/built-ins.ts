import type { JsonObject } from '../base/api';
import type { JsonType } from '../catalog/capability';

export interface BuiltIn {
  /** What the handler knows, whether or not a manifest's schema offers it to callers. */
  parameters: Record<string, JsonType>;
  returns: JsonType;
  run(args: JsonObject): unknown;
}

export const BUILT_INS: Record<string, BuiltIn> = {
  'echo.say': {
    parameters: { message: 'string', prefix: 'string' },
    returns: 'string',
    run: ({ message, prefix }) => (prefix ? `${prefix} ${message ?? ''}` : `${message ?? ''}`),
  },
};
