import { kebabCase } from '../../../runtime/base/text';
import type { Parameter, Shape } from '../../../runtime/catalog/capability';

/** Those that a caller may set, and not only the manifest or a mount. */
export function openToCaller(parameters: readonly Parameter[]): Parameter[] {
  return parameters.filter(({ access }) => access === 'caller');
}

/** `--dry-run` and `--dryRun` both name `dryRun`; an exact name comes first. */
export function parameterNamed(
  typed: string,
  parameters: readonly Parameter[],
): Parameter | undefined {
  const exact = parameters.find(({ name }) => name === typed);
  if (exact) return exact;
  const wanted = kebabCase(typed);
  return parameters.find(({ name }) => kebabCase(name) === wanted);
}

/** The flag to show for a parameter: kebab-case, unless that would name another. */
export function flagOf(parameter: Parameter, parameters: readonly Parameter[]): string {
  const kebab = kebabCase(parameter.name);
  return `--${parameterNamed(kebab, parameters) === parameter ? kebab : parameter.name}`;
}

/** A flag that needs no value. */
export function isSwitch({ types }: Shape): boolean {
  return types.includes('boolean') && types.every((type) => type === 'boolean' || type === 'null');
}
