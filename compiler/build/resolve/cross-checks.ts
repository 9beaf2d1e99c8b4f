import { own } from '../../../runtime/base/json-value';
import { didYouMean } from '../../../runtime/base/suggest';
import type { Entry } from '../../../runtime/catalog/capability';
import { openToCaller } from '../../catalog/call-syntax/parameter-names';
import type { Collector } from '../../diagnostics/collector';
import { keyOf } from '../../diagnostics/place';
import type { Definition } from './definition';
import { checkExample } from './examples';
import type { Member } from './mounts';

/** What one manifest says about the rest of the catalog. It needs a catalog with nothing missing. */
export function checkReferences(
  members: Member[],
  entries: ReadonlyMap<string, Entry>,
  report: Collector,
): void {
  const setByMounts = new Map<Definition, string[]>();
  for (const { definition, mount } of members) {
    const keys = Object.keys({ ...mount?.defaults, ...mount?.fixed });
    if (keys.length > 0)
      setByMounts.set(definition, [...new Set([...(setByMounts.get(definition) ?? []), ...keys])]);
  }
  for (const { id, definition, mount } of members) {
    if (mount) continue;
    const { manifest, at } = definition.declaration;
    const successor = manifest.deprecation?.replacedBy;
    if (successor !== undefined && (successor === id || !entries.has(successor))) {
      const others = [...entries.keys()].filter((other) => other !== id);
      const byPath = others.find((other) => other.endsWith(`.${successor}`));
      report.add(
        'unknown-replacement',
        at('deprecation', 'replacedBy'),
        `\`${successor}\` is not the ID of another capability`,
        {
          help: didYouMean(byPath ?? successor, others),
        },
      );
    }
    for (const [index, example] of (manifest.examples ?? []).entries())
      checkExample(example, at('examples', index), entries, report);
    checkArgMapIsUsed(definition, setByMounts.get(definition) ?? [], report);
  }
}

function checkArgMapIsUsed(
  { declaration: { manifest, at }, signature }: Definition,
  setByMounts: string[],
  report: Collector,
): void {
  const parameters = signature?.parameters ?? [];
  for (const { name, access } of parameters) {
    const isSet = Object.hasOwn(manifest.defaults ?? {}, name) || setByMounts.includes(name);
    if (access !== 'author' || !own(manifest.argMap, name) || isSet) continue;
    const declared = openToCaller(parameters).map((other) => other.name);
    report.add(
      'unused-arg-map',
      keyOf(at('argMap', name)),
      `\`${name}\` is not in \`argsSchema\`, and no default sets it`,
      {
        help: didYouMean(name, declared),
      },
    );
  }
}
