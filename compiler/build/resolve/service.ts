import { didYouMean } from '../../../runtime/base/suggest';
import type { Collector } from '../../diagnostics/collector';
import { keyOf, type Place } from '../../diagnostics/place';
import { requiredOf } from '../../json-schema/walk';
import type { Definition } from './definition';

export function checkService(
  { declaration: { manifest, at }, target, signature, defaults }: Definition,
  report: Collector,
): void {
  if (!manifest.service) return;
  const refuse = (place: Place, message: string, help?: string): void =>
    report.add('invalid-service', place, message, { help });
  const { output, port } = manifest.service.readyWhen;
  if (target.kind !== 'process')
    refuse(
      keyOf(at('service')),
      'a service is one command',
      'give it one `run` line or a `script`, and put what comes first in `needs`',
    );
  else if (manifest.outputSchema || `${manifest.outputModes ?? 'text'}` !== 'text')
    refuse(
      keyOf(at('service')),
      'a service has no `data`',
      'remove `outputModes` and `outputSchema`',
    );
  if ((output === undefined) === (port === undefined))
    refuse(at('service', 'readyWhen'), '`readyWhen` needs exactly one of `output` and `port`');
  if (typeof port !== 'string' || !signature) return;

  const name = port.slice(1, -1);
  const parameter = signature.parameters.find((one) => one.name === name);
  const place = at('service', 'readyWhen', 'port');
  const hasValue =
    requiredOf(signature.schema).includes(name) || defaults.some(([one]) => one === name);
  if (!parameter)
    refuse(
      place,
      `there is no argument \`${name}\``,
      didYouMean(
        name,
        signature.parameters.map((one) => one.name),
      ),
    );
  else if (`${parameter.shape.types}` !== 'integer' || !hasValue)
    refuse(
      place,
      `\`${name}\` must be an integer that is required or has a default`,
      `write "${name}": "integer = 3000" in \`args\``,
    );
}
