import type { Environment } from '../base/host';
import { variableMatcher } from '../plan/environment';

/** `STRIPE_KEY`, `PGPASSWORD` and `npm_config__authToken`, but not `KEYBOARD` or `MONKEY`. */
const SECRET_NAME =
  /(TOKEN|SECRET|PASSWORD|PASSWD|(^|[^A-Z]|API|ACCESS|PRIVATE|SECRET)KEY)S?([^A-Z]|$)/;
const URL_PASSWORD = /:\/\/[^\s/:@]*:([^\s/]+)@/g;
const SHORTEST_GUESS = 8;
const PLAIN_WORD = /^([A-Z]?[a-z]{1,12}|[A-Z]{1,12})$/;

/** The values among `args` at the paths that a schema marks as secret. */
export function secretsIn(paths: readonly string[][] = [], args: unknown): string[] {
  return paths.flatMap((path) => leavesAt(args, path, new Set()));
}

/** The values of the `listed` variables, and of those that look secret by their name or as a URL. */
export function secretsInEnvironment(
  env: Environment,
  listed: readonly string[],
  platform: NodeJS.Platform,
): string[] {
  const isListed = variableMatcher(listed, platform);
  return Object.entries(env).flatMap(([name, value]) => {
    if (typeof value !== 'string') return [];
    const isNamedSecret = SECRET_NAME.test(name.replace(/([a-z])([A-Z])/g, '$1_$2').toUpperCase());
    const guesses = [...(isNamedSecret ? [value] : []), ...passwordsIn(value)];
    // Masking `postgres` or `true` would garble far more than it could hide.
    const likely = guesses.filter(
      (guess) => guess.length >= SHORTEST_GUESS && !PLAIN_WORD.test(guess),
    );
    return isListed(name) ? [value, ...likely] : likely;
  });
}

function passwordsIn(value: string): string[] {
  if (!value.includes('://')) return [];
  const { unescape: decode } = process.getBuiltinModule('node:querystring');
  return [...value.matchAll(URL_PASSWORD)].flatMap(([, password = '']) => [
    password,
    decode(password),
  ]);
}

function leavesAt(value: unknown, path: readonly string[], seen: Set<unknown>): string[] {
  if (typeof value === 'string' || typeof value === 'number') {
    // A value of the wrong shape is refused, but was still meant as the secret.
    return [String(value)];
  }
  if (typeof value !== 'object' || value === null || seen.has(value)) return [];
  seen.add(value);
  const [key = '*', ...below] = path;
  return Object.entries(value).flatMap(([name, child]) =>
    key === '*' || key === name ? leavesAt(child, below, seen) : [],
  );
}
