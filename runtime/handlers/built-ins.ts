import type { JsonObject } from '../base/api';
import type { JsonType } from '../catalog/capability';
import type { BuiltInTarget } from '../catalog/target';
import type { Running } from '../process/running';
import { alreadyEnded } from '../process/running';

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

export function startBuiltIn({ name }: BuiltInTarget, args: JsonObject): Running {
  return alreadyEnded({ returned: { data: (BUILT_INS[name] as BuiltIn).run(args) } });
}
