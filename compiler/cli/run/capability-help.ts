import { oneLine, printable } from '../../../runtime/base/text';
import {
  type Capability,
  deprecationNotice,
  isReleased,
} from '../../../runtime/catalog/capability';
import { isSwitch } from '../../catalog/call-syntax/parameter-names';
import { describeArguments, usageLine } from '../../catalog/describe/arguments';
import { painter, print, table } from '../terminal';

const WIDEST_INLINE_TYPE = 30;

/** `body` under a heading, or nothing when it is empty. */
export function section(title: string, body: string): string {
  return body ? `\n${painter()('bold', title)}\n${body}` : '';
}

export function argumentTable(capability: Capability): string {
  const rows = describeArguments(capability).map(
    ({ flag, shape, type, description, notes, default: fallback }) => {
      const isLong = type.length > WIDEST_INLINE_TYPE;
      const switchText = fallback === true ? `--[no-]${flag.slice(2)}` : flag;
      const remarks = isLong ? [type, ...notes] : notes;
      const left = isSwitch(shape) ? switchText : `${flag} <${isLong ? 'value' : type}>`;
      return [left, `${description} ${remarks.length > 0 ? `(${remarks.join('; ')})` : ''}`].map(
        oneLine,
      );
    },
  );
  return table(rows, '  ');
}

export function printCapabilityHelp(capability: Capability): number {
  const { id, summary, sideEffects, lifecycleState, policies, examples } = capability;
  const paint = painter();

  const cautions = [
    lifecycleState === 'deprecated' && deprecationNotice(capability),
    !isReleased(capability) && 'It is not active yet, so it needs --any-lifecycle before the path.',
    policies.includes('require_confirmation') &&
      'It asks for confirmation, unless --yes comes before the path.',
  ];
  print(
    [
      `${printable(summary)}\n${paint('dim', `${id}, ${lifecycleState}, side effects: ${sideEffects}`)}\n`,
      ...cautions.map((caution) => (caution ? `${caution}\n` : '')),
      section('Usage', `  ${oneLine(usageLine(capability))}\n`),
      section('Arguments', argumentTable(capability)),
      section('Examples', examples.map((example) => `  ${printable(example)}\n`).join('')),
      "\nSee `axf run --help` for axf's own options.\n",
    ].join(''),
  );
  return 0;
}
