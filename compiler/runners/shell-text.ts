// Runners build command lines by pasting values into text. These say what survives that.

const PLAIN = '\\w@%+=:,./';

/** One word that no shell changes, and that no program takes for an option. */
export const PLAIN_VALUE = `^[${PLAIN}][${PLAIN}-]*$`;
/** The same, but it may be an option. */
export const PLAIN_WORD = `^[${PLAIN}-]+$`;
export const PLAIN_WORDS = `^[${PLAIN} -]*$`;
export const PLAIN_ASSIGNMENT = `^[A-Za-z_]\\w*=[${PLAIN} -]*$`;

/** Whether a quoted word stays one literal word after this text: not in quotes or a here-document. */
export function keepsQuoting(before: string): boolean {
  const open = before.replace(/\\.|'[^']*'|"(?:\\.|[^"\\])*"/gs, '');
  return !/['"`]|<</.test(open);
}

/** By its name, the value is there to carry options. */
export function holdsOptions(name: string): boolean {
  return /(args|flags|opts|options)$/i.test(name);
}
