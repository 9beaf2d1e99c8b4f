type AnyFunction = (...args: unknown[]) => unknown;

/** Replaces a function of Node's with one that calls it with other arguments. */
export function rewriteArguments(
  owner: object,
  name: string,
  rewrite: (args: unknown[], self: unknown) => unknown[],
): void {
  const original = Reflect.get(owner, name) as AnyFunction;
  Reflect.set(
    owner,
    name,
    new Proxy(original, {
      apply: (target, self, args) => Reflect.apply(target, self, rewrite(args, self)),
    }),
  );
}
