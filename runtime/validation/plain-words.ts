// Patterns for values that another runner pastes into a shell's command line.

const PLAIN = '\\w@%+=:,./';
const PASTED = 'is pasted into a shell, so it must be';
const CHARACTERS = 'ASCII letters, digits and _@%+=:,./-';

/** By the name that each has as a type in `args`. */
export const PLAIN_PATTERNS = {
  word: `^[${PLAIN}][${PLAIN}-]*$`,
  option: `^[${PLAIN}-]+$`,
  words: `^[${PLAIN} -]*$`,
  assignment: `^[A-Za-z_]\\w*=[${PLAIN} -]*$`,
};

/** Task expands a template in any word of its command line. */
export const NO_TEMPLATE = '^(?![\\s\\S]*\\{\\{)';

/** Why a value that one of these patterns refuses was refused, as the rest of a sentence. */
export const PATTERN_REASONS: Record<string, string> = {
  [PLAIN_PATTERNS.word]: `${PASTED} one word of ${CHARACTERS}, with no \`-\` in front`,
  [PLAIN_PATTERNS.option]: `${PASTED} one word of ${CHARACTERS}`,
  [PLAIN_PATTERNS.words]: `${PASTED} made of spaces, ${CHARACTERS}`,
  [PLAIN_PATTERNS.assignment]: `${PASTED} NAME=value, made of spaces, ${CHARACTERS}`,
  [NO_TEMPLATE]: 'must not hold `{{`, which Task would run as a template',
};
