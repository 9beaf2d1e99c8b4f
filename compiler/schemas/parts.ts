// Pieces that the schemas of users' files share. `patternErrorMessage` words a pattern for people and editors.
import type { JsonObject } from '../../runtime/base/api';

export const KEBAB = '[a-z0-9]+(-[a-z0-9]+)*';

export function ref(name: string, description?: string): JsonObject {
  return description
    ? { description, allOf: [{ $ref: `#/definitions/${name}` }] }
    : { $ref: `#/definitions/${name}` };
}

export function text(description: string): JsonObject {
  return { description, type: 'string', minLength: 1 };
}

export function matching(
  pattern: string,
  patternErrorMessage: string,
  description?: string,
): JsonObject {
  return { ...(description && { description }), type: 'string', pattern, patternErrorMessage };
}

/** A stray space would make it name another file. */
export function fileName(description: string): JsonObject {
  return matching('^\\S(.*\\S)?$', 'must not be empty, or start or end with a space', description);
}

export function kebabWord(description?: string): JsonObject {
  return matching(`^${KEBAB}$`, 'must be a lower-case kebab word, such as `my-name`', description);
}

export function dottedName(description?: string): JsonObject {
  return matching(
    `^${KEBAB}(\\.${KEBAB})*$`,
    'must be lower-case kebab words joined by dots',
    description,
  );
}

export function list(items: JsonObject, description: string): JsonObject {
  return { description, type: 'array', items };
}

export function choice(values: readonly string[], description: string): JsonObject {
  return { description, type: 'string', enum: [...values] };
}

/** An object that refuses unknown keys, other than `x-*`. */
export function record(
  description: string,
  properties: JsonObject,
  required: string[] = [],
): JsonObject {
  return {
    description,
    type: 'object',
    properties,
    ...(required.length > 0 && { required }),
    patternProperties: { '^x-': {} },
    additionalProperties: false,
  };
}

export function fileSchema(title: string, body: JsonObject, definitions?: JsonObject): JsonObject {
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title,
    // Read by editors that are built on VS Code's JSON service.
    allowComments: true,
    allowTrailingCommas: true,
    ...body,
    properties: {
      $schema: { description: 'Where an editor finds this schema.', type: 'string' },
      ...(body.properties as JsonObject),
    },
    ...(definitions && { definitions }),
  };
}
