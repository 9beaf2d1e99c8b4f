type Trap = (target: object, ...rest: never[]) => unknown;

const TRAPS = [
  'get',
  'set',
  'has',
  'ownKeys',
  'defineProperty',
  'deleteProperty',
  'getOwnPropertyDescriptor',
  'isExtensible',
  'preventExtensions',
] as const;
const fillers = new WeakMap<object, () => object>();

function filled(target: object): object {
  const fill = fillers.get(target);
  if (fill && fillers.delete(target)) Object.freeze(Object.assign(target, fill()));
  return target;
}

const handler = Object.fromEntries(
  TRAPS.map((trap): [string, Trap] => [
    trap,
    (target, ...rest) => (Reflect[trap] as Trap)(filled(target), ...rest),
  ]),
);

/** console.log reads a proxy's target directly, and would show an empty object. */
const INSPECTABLE = Object.assign(Object.create(null), {
  [Symbol.for('nodejs.util.inspect.custom')](this: object): object {
    return { ...this };
  },
  [Symbol.toPrimitive]: (): string => '[object Capabilities]',
});

/** A frozen object whose members are made when it is first touched. */
export function lazyObject(fill: () => object): object {
  const target = Object.create(INSPECTABLE);
  fillers.set(target, fill);
  return new Proxy(target, handler);
}
