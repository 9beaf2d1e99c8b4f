import * as fc from 'fast-check';

const PIECES = [
  ...'-"\'`\\$%^&|<>;*?~#=:{}[]()!@ \t\n\r\0',
  ...[
    '--',
    '*/',
    '/*',
    '//',
    `\${x}`,
    '$(x)',
    '</b>',
    '<!--',
    '```',
    '](http://x)',
    '@deprecated',
    '\r\n',
    '\n}',
    '{\n',
  ],
  ...['\x1b[31m', '\x07', '\x9b', '\u2028', '\u202e', '\uFEFF', '\ud800', 'é', '日本', '😀'],
];

/** Text made of what shells, terminals, JavaScript and Markdown give a meaning to. */
export const awkwardText = fc
  .array(
    fc.oneof({ weight: 3, arbitrary: fc.constantFrom(...PIECES) }, fc.string({ maxLength: 4 })),
    { maxLength: 6 },
  )
  .map((pieces) => pieces.join(''));
