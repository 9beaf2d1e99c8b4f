// Fuzzes the Makefile reader:  npx tsx scripts/fuzz/makefile.ts <seconds> [seed]
// Any text must give tasks or an UnreadableFile, quickly, and the tasks must give drafts that
// compile. GNU make, which this needs, is the judge of which files are valid and what they define.
import { spawnSync } from 'node:child_process';
import * as fc from 'fast-check';
import { draftOf } from '../../compiler/authoring/import/draft';
import { newModuleText } from '../../compiler/authoring/import/module-text';
import { CompileCache } from '../../compiler/build/cache';
import { resolveCatalog } from '../../compiler/build/resolve/catalog';
import { makefile } from '../../compiler/runners/make/makefile';
import { type Task, UnreadableFile } from '../../compiler/runners/reader';

const SLOW_MS = 2000;
const [seconds = 60, seed = Date.now() % 2 ** 31] = process.argv.slice(2).map(Number);

const LINES = [
  'a:',
  'b: a',
  'a b c: d | e',
  'c:: a',
  'd: ; echo $(V) # x',
  'e f &: a',
  'test: ## Run it',
  '# About it',
  '.PHONY: a b x.y',
  'x.y: a',
  '%.o: %.c',
  'p.o q.o: %.o: %.c',
  '$(V): a',
  '$(V)-x: $(W)',
  'a\\:b: c',
  'é: a',
  '\techo $(V) $$HOME',
  '\t@echo $(W) \\',
  '\t$(MAKE) b',
  '\t# note',
  '\t',
  '',
  '  ',
  'V = a',
  'V := b c',
  'V ?= x',
  'V += $(W)',
  'W = $(V) $(V)',
  'W ::= a:b',
  'export V',
  'export W = 1',
  'override V = 2',
  'a: V = 1',
  'a: export W := 2',
  'define V',
  'define W =',
  'endef',
  'ifeq ($(V),a)',
  'ifdef V',
  'else',
  'else ifdef W',
  'endif',
  'vpath %.c a:b',
  '.RECIPEPREFIX = >',
  '>echo $(V)',
  '$(info a: b)',
  'V = a \\',
  'include = 1',
  'export: a',
  'define: a',
  '__proto__: constructor',
];
const PIECES = [
  '$',
  '(',
  ')',
  '{',
  '}',
  ':',
  '=',
  ';',
  '#',
  '\\',
  '\t',
  ' ',
  '\n',
  '%',
  '|',
  '-',
  '*',
  '\0',
  '$(',
  'a',
  '\ud800',
];

const lines = fc
  .array(fc.constantFrom(...LINES), { maxLength: 12 })
  .map((some) => `${some.join('\n')}\n`);
const edit = fc.tuple(fc.nat(), fc.nat(2), fc.constantFrom(...PIECES, ''));
const mutated = fc
  .tuple(lines, fc.array(edit, { maxLength: 3 }))
  .map(([text, edits]) =>
    edits.reduce(
      (now, [at, cut, piece]) =>
        now.slice(0, at % (now.length + 1)) + piece + now.slice((at % (now.length + 1)) + cut),
      text,
    ),
  );
/** Finds work that grows faster than its input. */
const repeated = fc
  .tuple(
    lines,
    fc.array(fc.constantFrom(...PIECES, ...LINES), { minLength: 1, maxLength: 3 }),
    lines,
  )
  .map(
    ([before, unit, after]) =>
      before.trimEnd() + unit.join('').repeat(50_000).slice(0, 100_000) + after,
  );

const counts = { inputs: 0, comparedWithMake: 0 };

function tasksIn(text: string): Task[] | UnreadableFile {
  try {
    const read = (name: string): string | undefined => (name === 'Makefile' ? text : undefined);
    const { tasks, parts } = makefile.read(
      { read, readAnyBytes: read, find: () => [] },
      'Makefile',
    );
    parts();
    return tasks;
  } catch (error) {
    if (error instanceof UnreadableFile) return error;
    throw error;
  }
}

function check(text: string): void {
  counts.inputs++;
  const started = process.cpuUsage();
  const tasks = tasksIn(text);
  const offered = Array.isArray(tasks) ? tasks.filter(({ skip }) => skip === undefined) : [];
  const drafts = offered.map(draftOf);
  if (process.cpuUsage(started).user > SLOW_MS * 1000) throw new Error('it is slow');
  if (text.length > 5000) return;

  const module = newModuleText(
    undefined,
    'workspace.make',
    drafts.map(({ fields }, index) => [`t${index}`, fields]),
  );
  const sources = {
    workspace: {},
    files: [{ name: 'make.module.json', text: module }],
    diagnostics: [],
  };
  const [problem] = resolveCatalog(sources, new CompileCache()).diagnostics;
  if (problem) throw new Error(`its drafts do not compile: ${problem.message}`);

  // No file on disk holds a lone surrogate, and make stops reading a line at a NUL.
  const targets = text.isWellFormed() && !text.includes('\0') ? targetsByMake(text) : undefined;
  if (!targets) return;
  counts.comparedWithMake++;
  if (!Array.isArray(tasks)) throw new Error(`make reads it, but: ${tasks.message}`);
  const invented = offered.find(({ task }) => !targets.has(task.replace(/:+$/, '')));
  if (invented && !/if(eq|def)/.test(text)) throw new Error(`make has no target ${invented.task}`);
}

/** Undefined when make refuses the file. The goal has no commands, so nothing runs. */
function targetsByMake(text: string): Set<string> | undefined {
  const input = `${text}\n\n.fuzz: ;\n`;
  const words = [
    '--no-builtin-rules',
    '--question',
    '--print-data-base',
    '--file=-',
    'SHELL=false',
    '.fuzz',
  ];
  const { status, stdout, error } = spawnSync('make', words, {
    input,
    encoding: 'utf8',
    env: { PATH: process.env.PATH },
    timeout: 5000,
  });
  if (error && 'code' in error && error.code === 'ENOENT') throw error;
  if (status !== 0 || !stdout.includes('\n.fuzz:')) return undefined;
  const rules = stdout.slice(stdout.indexOf('\n# Files'));
  return new Set(
    Array.from(
      rules.matchAll(/(?<!# Not a target:\n)^(\S+?)::?(?: .*)?$/gm),
      ([, name]) => name as string,
    ),
  );
}

const input = fc.oneof(
  { arbitrary: lines, weight: 30 },
  { arbitrary: mutated, weight: 69 },
  { arbitrary: repeated, weight: 1 },
);

async function main(): Promise<void> {
  const deadline = Date.now() + seconds * 1000;
  // A finding ends one run, so the next seed takes the time that is left.
  for (let next = seed; Date.now() < deadline; next++) {
    const plugins = [fc.interruptAfterTimeLimit(deadline - Date.now())];
    await fc
      .assert(fc.property(input, check), { seed: next, numRuns: Number.MAX_SAFE_INTEGER, plugins })
      .catch((error: Error) => {
        console.log(`seed ${next}: ${error.cause}\n${error.message.slice(0, 700)}`);
        process.exitCode = 1;
      });
  }
  console.log(
    `${counts.inputs} inputs from seed ${seed}, ${counts.comparedWithMake} compared with make`,
  );
}

main();
