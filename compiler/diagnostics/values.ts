const LONGEST_VALUE = 160;

/** A value as a message shows it. */
export function shown(value: unknown): string {
  if (value === undefined) return 'nothing';
  const text = JSON.stringify(value);
  return `\`${text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE).toWellFormed()}…` : text}\``;
}

export function fromTo(before: unknown, after: unknown): string {
  return `from ${shown(before)} to ${shown(after)}`;
}
