import type { JsonObject } from '../../../../runtime/base/api';
import { own } from '../../../../runtime/base/json-value';
import { kebabCase } from '../../../../runtime/base/text';
import type { Collector } from '../../../diagnostics/collector';
import { keyOf, type Locator } from '../../../diagnostics/place';
import type { Declaration } from '../../load/declarations';
import { parseArgSpec } from './arg-spec';
import { reporting } from './mistake';
import { NAME } from './run-line';

const REST: JsonObject = {
  type: 'array',
  items: { type: 'string' },
  description: 'More words for the command',
};

export function upperSnake(name: string): string {
  return kebabCase(name).replace(/\W/g, '_').toUpperCase();
}

/** A declaration whose `args` have become an `argsSchema`, with the `rest` argument that `{...}` implies. */
export function withLongArgs(declaration: Declaration, report: Collector): Declaration {
  const { manifest, at, unusable } = declaration;
  const broken = { ...declaration, unusable: new Set([...unusable, 'argsSchema']) };
  if (unusable.has('args')) return broken;
  if (manifest.args && manifest.argsSchema) {
    report.add(
      'invalid-args',
      keyOf(at('args')),
      '`args` is a short `argsSchema`, so the two do not go together',
      { help: 'keep one of them; a value in `args` may be a JSON Schema' },
    );
    return broken;
  }
  if (!manifest.args) return withRest(declaration);

  const properties: JsonObject = {};
  const required: string[] = [];
  const keys = new Map<string, string>();
  const defaultFrom: Record<string, string> = {};
  const secretVariables: Record<string, string> = {};
  const errorsBefore = report.errorCount;
  for (const [key, written] of Object.entries(manifest.args)) {
    const name = key.replace(/\?$/, '');
    if (!new RegExp(`^${NAME}$`).test(name) || keys.has(name) || name === '__proto__') {
      const problem = keys.has(name) ? 'is declared twice' : 'cannot name an argument';
      report.add('invalid-args', keyOf(at('args', key)), `\`${name}\` ${problem}`, {
        help: 'give each a name of its own, such as `dryRun`, with `?` after an optional one',
      });
      continue;
    }
    keys.set(name, key);
    const spec =
      typeof written === 'string'
        ? reporting(report, 'invalid-args', at('args', key), () => parseArgSpec(written))
        : { schema: written as JsonObject };
    if (!spec) continue;
    properties[name] = spec.schema;
    if (key === name && !('default' in spec.schema)) required.push(name);
    if ('defaultFrom' in spec && spec.defaultFrom) defaultFrom[name] = spec.defaultFrom;
    if (typeof written === 'string' && JSON.stringify(spec.schema).includes('"writeOnly":true'))
      secretVariables[name] = upperSnake(name);
    if (/^(PATH|HOME)$/.test(own(secretVariables, name) ?? '') && !own(manifest.argMap, name))
      report.add(
        'invalid-args',
        keyOf(at('args', key)),
        `this secret would replace $${upperSnake(name)}`,
        {
          help: 'rename it, or name its variable with { "env": "NAME" } in `argMap`',
        },
      );
  }
  if (report.errorCount > errorsBefore) return broken;

  const inArgs: Locator = (...path) => {
    const [field, keyword, name, ...inside] = path;
    if (field !== 'argsSchema') return at(...path);
    const key = keyword === 'properties' ? keys.get(`${name}`) : undefined;
    return key === undefined
      ? at('args')
      : at('args', key, ...(typeof own(manifest.args, key) === 'string' ? [] : inside));
  };
  const argsSchema = { type: 'object', properties, ...(required.length > 0 && { required }) };
  return withRest({
    ...declaration,
    manifest: { ...manifest, argsSchema },
    at: inArgs,
    defaultFrom,
    secretVariables,
  });
}

function withRest(declaration: Declaration): Declaration {
  const { manifest } = declaration;
  const { run, script, steps, platforms, argMap, argsSchema = {} } = manifest;
  if (!(run ?? script ?? steps ?? platforms)) return declaration;
  const properties = (argsSchema.properties ?? {}) as Record<string, JsonObject>;
  const text = JSON.stringify([run, script, steps, platforms, manifest.needs, manifest.finally]);
  const hasList = Object.values(properties).some((property) => property.type === 'array');
  const wantsRest =
    /["\s]\{\.\.\.\}["\s]/.test(text) ||
    ((text.includes('"script":') || script !== undefined) && /\$\{?@/.test(text) && !hasList);
  if (
    !wantsRest ||
    Object.values(argMap ?? {}).some((entry) => typeof entry === 'object' && entry.rest)
  )
    return declaration;
  return {
    ...declaration,
    manifest: {
      ...manifest,
      argsSchema: {
        ...argsSchema,
        properties: { ...properties, rest: own(properties, 'rest') ?? REST },
      },
      argMap: { ...argMap, rest: { rest: true } },
    },
  };
}
