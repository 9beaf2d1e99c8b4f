// Which file of dist/ each module goes into. A module is in one chunk, and the others ask for it there.
import type { Metafile } from 'esbuild';

/**
 * start.js holds this file and all that it imports without a lazy `require`. So `axf run` reads one
 * chunk, and can still report on a command that has deleted axf's files.
 */
export const MAIN = 'compiler/cli/main.ts';

/** The runtime as wrappers use it. */
export const RUNTIME = 'runtime/index.ts';

/** The scheduler, which only a flow loads. Wrappers have a file of their own for it. */
export const FLOWS = 'runtime/flow/run-flow.ts';

/** The files that Node loads by name. It reads no package.json to learn the format of a .cjs file. */
export const ENTRY_POINTS: Record<string, string> = {
  'axf.cjs': 'compiler/cli/bin.ts',
  'compiler.js': 'compiler/index.ts',
  'runtime.js': 'runtime/entry.ts',
  'runtime-core.js': RUNTIME,
  'runtime-flows.js': FLOWS,
  'handler-process.js': 'runtime/handlers/child.ts',
};

/** These entry points run without the CLI's chunks, so they have their own copy of what they use. */
const SELF_CONTAINED = Object.keys(ENTRY_POINTS).filter((name) => name !== 'compiler.js');

/** These hold the loader, and so the hash of all the other files. */
export const LOADERS = ['axf.cjs', 'runtime.js'];

/** Libraries that are large, and shared or seldom needed. Any other goes with the code that uses it. */
const LIBRARY =
  /^(ajv(?!\/dist\/runtime)|ajv-formats|cross-spawn|dotenv|fast-glob|json-schema-to-typescript|jsonc-parser|picomatch|smol-toml)(?=\/|$)/;

/** The first match decides, for what is not in start.js. */
const FOLDERS: [chunk: string, files: RegExp][] = [
  [
    'flows.js',
    /^runtime\/(flow\/|base\/hash|catalog\/(state|lockfiles)|process\/is-running)|cli\/run\/steps/,
  ],
  ['sandbox.js', /^runtime\/.*\/sandbox(\/|\.ts)/],
  ['history.js', /^compiler\/history\//],
  ['prompts.js', /cli\/prompts\//],
  [
    'inspect.js',
    /^runtime\/|cli\/(run|complete|commands\/(inspect|completions))|describe\/|json-schema\/(walk|secret-paths)|parameter-names|read-catalog|catalog-file|short-paths|unknown-path|run-line-errors/,
  ],
  ['file-validators.js', /load\/fits-schema/],
  ['emit.js', /^compiler\/build\/emit\//],
  ['runners.js', /^compiler\/(runners\/|authoring\/import\/|gate\/code\/)/],
  ['saved.js', /^compiler\/build(-incrementally|\/(saved\/|cache|output\/plan))/],
  ['core.js', /^compiler\/(build|json-schema|schemas|gate)/],
  ['authoring.js', /^compiler\/(authoring|watch|mcp\/install)/],
  ['mcp.js', /^compiler\/mcp\//],
  ['commands.js', /./],
];

export interface ChunkPlan {
  /** The chunk from which `user`, a file of dist/, gets a module; undefined to copy it in. */
  homeOf(module: string, user: string): string | undefined;
  /** For each chunk, the modules that other files ask it for. */
  offered: Map<string, Set<string>>;
}

/** A module is named by its source file, or for a library by the name that is imported. */
export function planChunks({ inputs }: Metafile): ChunkPlan {
  const isSource = (module: string): boolean => /^(compiler|runtime)\/.*\.ts$/.test(module);
  const importsOf = (file: string): { module: string; isLazy: boolean }[] =>
    (inputs[file]?.imports ?? []).map(({ path, original = path, kind }) => ({
      module: isSource(path) ? path : original,
      isLazy: kind === 'require-call',
    }));
  const start = new Set([MAIN]);
  for (const file of start)
    for (const { module, isLazy } of importsOf(file)) if (!isLazy) start.add(module);

  const chunkOf = (module: string): string | undefined => {
    if (!isSource(module)) {
      const library = LIBRARY.exec(module)?.[0];
      return library && `lib.${library}.js`;
    }
    if (Object.values(ENTRY_POINTS).includes(module) && module !== FLOWS) return undefined;
    if (start.has(module)) return 'start.js';
    return FOLDERS.find(([, files]) => files.test(module))?.[0];
  };
  const homeOf: ChunkPlan['homeOf'] = (module, user) => {
    const chunk = chunkOf(module);
    return chunk === user || (isSource(module) && SELF_CONTAINED.includes(user))
      ? undefined
      : chunk;
  };

  const offered = new Map([['start.js', new Set([MAIN])]]);
  for (const file of Object.keys(inputs).filter(isSource)) {
    const user =
      chunkOf(file) ?? Object.keys(ENTRY_POINTS).find((name) => ENTRY_POINTS[name] === file);
    for (const { module } of importsOf(file)) {
      const home = homeOf(module, user as string);
      if (home) offered.getOrInsert(home, new Set()).add(module);
    }
  }
  return { homeOf, offered };
}
