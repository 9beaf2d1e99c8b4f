import type { JsonObject } from '../../../runtime/base/api';
import { didYouMean } from '../../../runtime/base/suggest';
import type { Policy } from '../../../runtime/catalog/capability';
import type { Collector } from '../../diagnostics/collector';
import { below, keyOf, type Locator, locator, type Place } from '../../diagnostics/place';
import type { MountFile } from '../../schemas/types';
import type { DeclaredMount } from '../load/declarations';
import { checkValue, knowsKey } from './defaults';
import type { Definition } from './definition';
import { checkIdForm } from './ids';

type ModuleMount = NonNullable<MountFile['moduleMounts']>[string];

/** What a mount adds to one capability. */
export interface Narrowing {
  file: string;
  at: Locator;
  defaults: JsonObject;
  fixed: JsonObject;
  policies: Policy[];
}

/** One ID of the catalog: a definition as it was declared, or seen through a mount. */
export interface Member {
  id: string;
  place: Place;
  definition: Definition;
  mount?: Narrowing;
}

export interface MountContext {
  definitions: ReadonlyMap<string, Definition>;
  /** Some file could not be read, so an ID that is not found may yet exist. */
  isIncomplete: boolean;
  report: Collector;
}

/** The one mount file of each toolspace. */
export function mountsByToolspace(
  mounts: DeclaredMount[],
  report: Collector,
): Map<string, DeclaredMount> {
  const byName = new Map<string, DeclaredMount>();
  for (const mount of mounts) {
    const { toolspace } = mount.file;
    const place = locator(mount.source)('toolspace');
    const first = byName.get(toolspace);
    if (mount.source.pack !== undefined) {
      report.add('invalid-pack', place, 'a pack cannot hold a mount', {
        help: 'move it into the project that uses the pack',
      });
    } else if (first) {
      report.add(
        'duplicate-toolspace',
        place,
        `the toolspace \`${toolspace}\` has two mount files`,
        {
          related: { place: locator(first.source)('toolspace'), message: 'the other one' },
        },
      );
    } else {
      byName.set(toolspace, mount);
    }
  }
  return byName;
}

export function flattenMount({ file, source }: DeclaredMount, context: MountContext): Member[] {
  return Object.entries(file.moduleMounts ?? {}).flatMap(([localName, mount]) => {
    const at = locator(source, 'moduleMounts', localName);
    const prefix = `toolspace.${file.toolspace}.${localName}`;
    if (!checkIdForm({ id: prefix, place: keyOf(at()) }, context.report)) return [];
    const members = mount.capabilities.flatMap((name, index): Member[] => {
      const named = { id: `${prefix}.${name}`, place: at('capabilities', index) };
      const definition = findSource(mount.source, name, named.place, context);
      if (!definition || !checkIdForm(named, context.report)) return [];
      const narrowing = {
        file: source.name,
        at,
        defaults: usableValues(mount, 'defaults', definition, at, context.report),
        fixed: usableValues(mount, 'fixed', definition, at, context.report),
        policies: mount.policies ?? [],
      };
      return [{ ...named, definition, mount: narrowing }];
    });
    if (members.length === mount.capabilities.length)
      checkDefaultKeys(mount, members, below(at, 'defaults'), context.report);
    return members;
  });
}

function findSource(
  module: string,
  name: string,
  place: Place,
  { definitions, isIncomplete, report }: MountContext,
): Definition | undefined {
  const id = `${module}.${name}`;
  const definition = definitions.get(id);
  if (!definition && !isIncomplete) {
    const help = id.startsWith('toolspace.')
      ? 'a mount cannot be mounted: name its original source'
      : didYouMean(id, definitions.keys());
    report.add('unknown-source', place, `no manifest declares \`${id}\``, { help });
  }
  if (!definition?.declaration.manifest.private) return definition;
  report.add('unknown-source', place, `\`${id}\` is private, and a mount cannot widen it`, {
    help: 'mount a flow that calls it, or remove `private`',
  });
  return undefined;
}

function declaredAt({ declaration }: Definition): { place: Place; message: string } {
  return {
    place: declaration.at('id'),
    message: `\`${declaration.manifest.id}\` is declared here`,
  };
}

function usableValues(
  mount: ModuleMount,
  field: 'defaults' | 'fixed',
  definition: Definition,
  at: Locator,
  report: Collector,
): JsonObject {
  const { signature, declaration } = definition;
  const usable: JsonObject = {};
  if (!signature) return usable;
  const related = declaredAt(definition);
  for (const [key, value] of Object.entries((mount[field] ?? {}) as JsonObject)) {
    if (knowsKey(signature, key)) {
      if (checkValue(signature, key, value, at(field, key), report, related)) usable[key] = value;
    } else if (field === 'fixed') {
      const names = signature.parameters.map(({ name }) => name);
      report.add(
        'unknown-default',
        keyOf(at(field, key)),
        `\`${declaration.manifest.id}\` takes no \`${key}\`, so it cannot be fixed`,
        {
          help:
            didYouMean(key, names) ??
            'every listed capability must know a fixed key: mount this one under another name',
          related,
        },
      );
    }
  }
  return usable;
}

function checkDefaultKeys(
  mount: ModuleMount,
  members: Member[],
  at: Locator,
  report: Collector,
): void {
  const signatures = members.flatMap(({ definition }) => definition.signature ?? []);
  if (signatures.length < members.length) return;
  for (const key of Object.keys(mount.defaults ?? {})) {
    if (Object.hasOwn(mount.fixed ?? {}, key)) {
      report.add('invalid-default', keyOf(at(key)), `\`${key}\` is both a default and fixed`, {
        help: 'remove one of the two',
      });
    } else if (!signatures.some((signature) => knowsKey(signature, key))) {
      report.add(
        'unknown-default',
        keyOf(at(key)),
        `no capability mounted from \`${mount.source}\` takes \`${key}\``,
        {
          help: didYouMean(
            key,
            signatures.flatMap(({ parameters }) => parameters.map(({ name }) => name)),
          ),
          related: declaredAt((members[0] as Member).definition),
        },
      );
    }
  }
}
