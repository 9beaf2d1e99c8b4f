// The ways in which programs commonly print a value, so that a secret is found in any of them.

/** A shorter line of a secret, such as a brace, says nothing, and masking it would garble the output. */
const SHORTEST_LINE = 4;
/** Below this length, a piece of base64 could turn up by chance. */
const SHORTEST_FOR_BASE64 = 8;
const HTML: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  "'": '&#39;',
};

export function spellingsOf(secret: string): Set<string> {
  // A logger may put a prefix before each line, or change the line ends.
  const lines = secret
    .split(/[\r\n]/)
    .map((line) => line.trim())
    .filter((line) => line.length >= SHORTEST_LINE);
  const forms = new Set(
    [secret, secret.trim(), compactJson(secret), ...lines].map((form) => form.toWellFormed()),
  );
  const all = new Set(
    [...forms].flatMap((form) => [form, ...inJson(form), ...inUrl(form), ...inQuotes(form)]),
  );
  for (const spelling of inBase64(secret)) all.add(spelling);
  all.delete('');
  return all;
}

/** A secret that is itself JSON, such as a key file, may be parsed and written again. */
function compactJson(secret: string): string {
  try {
    return /^\s*[[{]/.test(secret) ? JSON.stringify(JSON.parse(secret)) : secret;
  } catch {
    return secret;
  }
}

function inJson(text: string): string[] {
  const quoted = (of: string): string => JSON.stringify(of).slice(1, -1);
  const hex = (character: string): string => character.charCodeAt(0).toString(16).padStart(4, '0');
  const plain = quoted(text);
  const python = plain.replace(/[\x7f-\uffff]/g, (one) => `\\u${hex(one)}`);
  const go = plain.replace(/[<>&\u2028\u2029]/g, (one) => `\\u${hex(one)}`);
  const php = python.replaceAll('/', '\\/');
  const dotNet = plain.replace(/\\.|[<>&'+`\x7f-\uffff]/g, (one) =>
    one.length === 1 || one === '\\"' ? `\\u${hex(one.slice(-1)).toUpperCase()}` : one,
  );
  // A log line in JSON often holds a request's body, which is JSON already.
  return [plain, python, go, php, dotNet].flatMap((once) => [once, quoted(once)]);
}

function inUrl(text: string): string[] {
  const component = encodeURIComponent(text);
  // Python and Go also escape these, which JavaScript does not.
  const strict = component.replace(
    /[!'()*]/g,
    (one) => `%${one.charCodeAt(0).toString(16).toUpperCase()}`,
  );
  const inForm = new URLSearchParams({ '': text }).toString().slice(1);
  const asPassword = Object.assign(new URL('http://user@host'), { password: text }).password;
  return [
    component,
    strict,
    strict.replaceAll('%20', '+'),
    strict.replaceAll('%2F', '/'),
    inForm,
    asPassword,
    encodeURI(text),
  ].flatMap((upper) => [upper, upper.replace(/%[\dA-F]{2}/g, (code) => code.toLowerCase())]);
}

/** As `set -x` in a shell, Python's repr or console.log of an object, and HTML have it. */
function inQuotes(text: string): string[] {
  const withBackslashes = text.replaceAll('\\', '\\\\');
  return [
    text.replaceAll("'", "'\\''"),
    withBackslashes,
    withBackslashes.replaceAll("'", "\\'"),
    text.replace(/[&<>"']/g, (one) => HTML[one] as string),
  ];
}

/** Alone, and inside a longer value such as `user:secret`, where it may start at any of three offsets. */
function inBase64(secret: string): string[] {
  if (secret.length < SHORTEST_FOR_BASE64) return [];
  const encoded = (offset: number): string =>
    Buffer.from(' '.repeat(offset) + secret).toString('base64');
  // The characters at both ends also depend on the bytes around the secret.
  const inner = (offset: number): string =>
    encoded(offset).slice(
      Math.ceil((offset * 4) / 3),
      Math.floor(((offset + Buffer.byteLength(secret)) * 4) / 3),
    );
  return [encoded(0), inner(0), inner(1), inner(2)];
}
