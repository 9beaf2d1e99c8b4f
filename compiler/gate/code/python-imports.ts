import { posix } from 'node:path';

/** The modules that Python code may import, as `a.b.c`. */
export function pythonImports(code: string): string[] {
  const statements = code
    .replace(/#.*|\\\r?\n/g, ' ')
    .matchAll(/(?:^|[;:])[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([^)]*\)|[^;\n]*)/gm);
  return [...statements].flatMap(([, from, list = '']) =>
    (list.match(/[\w.]+/g) ?? []).map((one) => (from ? `${from.replace(/\.$/, '')}.${one}` : one)),
  );
}

/** Every file that importing a module may run. An installed project often has its packages in src/. */
export function pythonFiles(root: string, module: string): string[] {
  const parts = module.split('.').filter(Boolean);
  return [root, `${root}/src`].flatMap((folder) =>
    parts.flatMap((_, index) =>
      ['.py', '/__init__.py', '/__main__.py'].map(
        (end) => posix.join(folder, ...parts.slice(0, index + 1)) + end,
      ),
    ),
  );
}
