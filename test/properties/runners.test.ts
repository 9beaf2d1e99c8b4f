// Seeded task files, imported, and then compared with the real runners: what they list, and what a call does.
// For a longer run:  SEEDS=1-40 npm test -- properties/runners
import * as fc from 'fast-check';
import {
  AWKWARD,
  catalogOf,
  imported,
  runnerEnvironment,
  shownIn,
  toolTest,
} from '../support/importing';
import { assert, start, succeeded } from '../support/rig';

const [FIRST, LAST = FIRST] = (process.env.SEEDS ?? '1').split('-').map(Number);
const VALUES = [
  ...AWKWARD,
  'plain',
  'v1.2',
  'a/b',
  './trap',
  './trap',
  '{{.X}}',
  '-x',
  'a,b',
  'x ./trap',
];
/** The scripts that tasks run. If a value is ever run, the trap says so. */
const SCRIPTS = {
  show: '#!/bin/sh\nexec node "$(dirname "$0")/show.js" "$@"\n',
  trap: '#!/bin/sh\necho TRAPPED\n',
};

/** Lines that use a value, given as pasted text, quoted by the runner, or as a shell variable. */
const USES = [
  ({ pasted }) => `./show ${pasted}`,
  ({ pasted }) => `./show "x${pasted}" '${pasted}'`,
  ({ quoted }) => `./show ${quoted}`,
  ({ quoted }) => `true && ./show a ${quoted} | cat`,
  ({ pasted, dollar }) => `X=${pasted}; ./show "${dollar}X"`,
  ({ variable }) => `./show "${variable}"`,
  ({ variable }) => `./show ${variable}`,
  ({ pasted }) => `./show ${pasted}; A=1 ${pasted} || true`,
  ({ quoted }) => `./show ${quoted}; env ${quoted} true || true`,
  ({ variable, quoted }) => `./show ${quoted}; sh -c "${variable}" || true`,
];

async function chooser(seed) {
  const numbers = await fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 5000 });
  const pick = (list) => list[numbers.pop() % list.length];
  return Object.assign(pick, { some: (list) => list.filter(() => pick([true, false])) });
}
const NAMES = ['build', 'test-unit', 'e2e', 'db_reset', 'Lint', 'run'];
const lines = (list) =>
  `${list
    .flat(9)
    .filter((line) => line !== undefined)
    .join('\n')}\n`;

/** Each writes files, lists their tasks as the runner does, and gives the runner's own words for a call. */
const RUNNERS = {
  just: {
    write(pick) {
      const recipes = NAMES.map((name, index) => {
        const names = pick.some(['a', 'b', 'c']);
        const hasOption = names.length > 1 && pick([true, false, false]);
        const required = pick([0, 1, 2]);
        const last = hasOption ? '' : pick(['', '', '', '*', '+']);
        const header = names.map(
          (one, at) =>
            `${at === names.length - 1 ? last : ''}$${one}${at < required ? '' : pick(["='d'", "=''", '=word'])}`,
        );
        const passes = index > 0 && names.length > 0 && pick([true, false]);
        return [
          pick(['# About', undefined]),
          pick([undefined, undefined, '[no-cd]', '[unix]', "[group('g')]", '[private]']),
          hasOption ? `[arg('${names[0]}', long)]` : undefined,
          `${name} ${header.join(' ')}: ${passes ? `(_relay ${names[0]})` : ''}`,
          '  @./show start',
          names.map(
            (one) =>
              `  @${pick(USES)({ pasted: `{{${one}}}`, quoted: `{{quote(${one})}}`, variable: `$${one}`, dollar: '$' })}`,
          ),
        ];
      });
      return {
        justfile: lines([
          "import 'more.just'",
          'mod sub',
          'word := "w"',
          recipes.slice(1),
          '_relay x:',
          `  @./show relay ${pick(['{{x}}', '{{quote(x)}}'])}`,
        ]),
        'more.just': lines(recipes.slice(0, 1)),
        'sub.just': 'inner x:\n  @./show {{quote(x)}}\n',
      };
    },
    list: async (run) => (await run(['--summary'])).stdout.trim().split(' '),
    words({ task, parameters }, args, text) {
      const isOption = (name) => parameters.includes(`--${name}`);
      const given = Object.keys(args).sort();
      const places = parameters
        .map((one) => one.split('=')[0])
        .filter(
          (name) => name <= given.filter((one) => !isOption(one)).at(-1) && !name.startsWith('-'),
        );
      const fallback = (name) => new RegExp(`^${task} .*\\$${name}='(\\w*)'`, 'm').exec(text)?.[1];
      return [
        task,
        ...given.filter(isOption).map((name) => `--${name}=${args[name]}`),
        ...(parameters.some((name) => name.startsWith('-')) ? ['--'] : []),
        ...places.flatMap((name) => args[name] ?? fallback(name)),
      ];
    },
  },
  make: {
    write(pick) {
      const rules = NAMES.map((name, index) => [
        pick(['## About', undefined]),
        `${name}: ${index > 0 ? pick(['', '', NAMES[index - 1], 'x.gen']) : ''}`,
        '\t@./show start',
        pick.some(['A', 'B', 'C']).map((one) => {
          const pasted = pick([`$(${one})`, `\${${one}}`, `$(VIA_${one})`]);
          return `\t@${pick(USES)({ pasted, quoted: `'${pasted}'`, variable: pasted, dollar: '$$' })}`;
        }),
      ]);
      const variables = ['A', 'B', 'C'].map((one) => [
        pick([undefined, `${one} ?= d`, `${one} ?= d`, `${one} = d`, `test-unit: ${one} = t`]),
        `VIA_${one} ${pick(['=', ':='])} $(${one})`,
      ]);
      return {
        Makefile: lines([
          variables,
          'include more.mk',
          `.PHONY: ${NAMES.join(' ')}`,
          rules.slice(1),
          '%.gen:',
          '\t@./show $(B)',
          'common-dist:',
          '\t@./show dist',
          'all-%: common-% ;',
        ]),
        'more.mk': lines(rules.slice(0, 1)),
      };
    },
    list: async (run) =>
      (await run(['-qpr', 'common-dist'])).stdout
        .match(/(?<!Not a target:\n)^[\w-]+(?=:(?!=))/gm)
        .concat('all-dist'),
    words: ({ task }, args) => [
      task,
      ...Object.entries(args).map(([name, value]) => `${name.toUpperCase()}=${value}`),
    ],
  },
  task: {
    write(pick) {
      const table = () =>
        Object.fromEntries(
          pick
            .some(pick.some(['A', 'B', 'C']))
            .map((one) => [
              one,
              pick(['', 'fixed', `{{.${one} | default "d"}}`, `{{.${one} | default "d"}}`]),
            ]),
        );
      const task = () => {
        const names = pick.some(['A', 'B', 'C']);
        const use = (one) =>
          pick(USES)({
            pasted: `{{.${one}}}`,
            quoted: `{{.${one} | default "" | q}}`,
            variable: `{{.${one}}}`,
            dollar: '$',
          });
        return {
          vars: pick([undefined, undefined, table()]),
          cmds: [
            './show start',
            ...names.map(use),
            ...pick([
              [],
              [],
              ['./show {{.CLI_ARGS}}'],
              ['./show {{q .VIA}}'],
              [{ for: ['x'], cmd: './show {{.ITEM}}' }],
            ]),
          ],
        };
      };
      const tasks = (names) => Object.fromEntries(names.map((name) => [name, task()]));
      const via = { VIA: 'via{{.A}}' };
      return {
        '.env': 'A=dot\nC=dot\n',
        'Taskfile.yml': {
          version: '3',
          dotenv: pick([undefined, ['.env']]),
          env: pick([undefined, undefined, { B: 'env' }]),
          includes: {
            inc: pick(['inc.yml', { taskfile: 'inc.yml' }, { taskfile: 'inc.yml', vars: table() }]),
          },
          vars: pick([
            { ...via, ...table() },
            { ...table(), ...via },
          ]),
          tasks: tasks(NAMES.slice(2)),
        },
        'inc.yml': { version: '3', vars: table(), tasks: tasks([...NAMES.slice(0, 2), ':top']) },
      };
    },
    list: async (run) =>
      JSON.parse((await run(['--list-all', '--json', '--no-status'])).stdout).tasks.map(
        ({ name }) => name,
      ),
    // Task's users set a variable in either way, and each alone misses some of its uses.
    words: ({ task }, { rest = [], ...args }) => [
      '--exit-code',
      task,
      ...Object.keys(args).map((name) => `${name.toUpperCase()}={{env "${name.toUpperCase()}"}}`),
      '--',
      ...rest,
    ],
    env: ({ rest: _, ...args }) =>
      Object.fromEntries(Object.entries(args).map(([name, value]) => [name.toUpperCase(), value])),
  },
  mise: {
    write(pick) {
      const bodyOf = (isScript) => {
        const names = pick.some(['a', 'b', 'c']);
        const usage = names.map((one, at) =>
          one === 'c'
            ? `flag "--c <c>" ${pick(['', 'default="d"'])}`
            : at === 0
              ? `arg "<${one}>"`
              : `arg "[${one}]" default="d"`,
        );
        const use = (one) => {
          const variable = `\${usage_${one}:-}`;
          const isPasted = !isScript && one !== 'c';
          return pick(USES)({
            pasted: isPasted ? `{{usage.${one}}}` : variable,
            quoted: isPasted ? `{{usage.${one} | quote}}` : `"${variable}"`,
            variable,
            dollar: '$',
          });
        };
        return { usage, run: ['./show start', ...names.map(use)] };
      };
      const table = (heading, { usage, run } = bodyOf(false)) => [
        `[${heading}]`,
        usage.length > 0 ? `usage = '''\n${usage.join('\n')}\n'''` : undefined,
        `run = ${JSON.stringify(run.join('\n'))}`,
      ];
      const script = bodyOf(true);
      return {
        'mise.toml': lines([
          table('task_templates.base'),
          '[tasks.child]',
          'extends = "base"',
          NAMES.slice(2).map((name) => table(`tasks.${name}`)),
        ]),
        [pick(['.config/mise/conf.d/x.toml', '.mise/conf.d/x.toml'])]: lines([
          table('tasks.build'),
        ]),
        [pick(['mise-tasks/x.toml', '.mise/tasks/deep/x.toml'])]: lines([table('test-unit')]),
        [pick(['mise-tasks/db/up.sh', '.config/mise/tasks/up'])]: lines([
          '#!/bin/sh',
          script.usage.map((line) => `#USAGE ${line}`),
          script.run,
        ]),
      };
    },
    list: async (run) =>
      JSON.parse((await run(['tasks', 'ls', '--json', '--hidden'])).stdout).map(({ name }) => name),
    words: ({ task }, { a, b, c, rest = [] }) => [
      'run',
      task,
      '--',
      ...(c === undefined ? [] : [`--c=${c}`]),
      ...[a, b].filter((one) => one !== undefined),
      ...rest,
    ],
  },
};

for (const [tool, runner] of Object.entries(RUNNERS)) {
  for (let seed = FIRST; seed <= LAST; seed++) {
    toolTest(
      tool,
      `${tool}, seed ${seed}: every task is imported or reported, and a call does what the runner's does`,
      async () => {
        const pick = await chooser(seed);
        const files = runner.write(pick);
        const project = await imported({ ...SCRIPTS, ...files });
        const env = runnerEnvironment(project);
        const run = (words, more = {}) =>
          start(tool, words, { cwd: project.root, env: { ...env, ...more } });
        const { added, skipped } = project.report;
        const known = [...added, ...skipped].map(({ task }) => task);
        const listed = await runner.list(run);
        assert.deepEqual(
          listed.filter((name) => !known.includes(name)),
          [],
        );
        assert.deepEqual(
          added.filter(({ task }) => !listed.includes(task)),
          [],
        );
        await succeeded(project.axf('import --check'));
        assert.deepEqual(await project.json('build'), { ok: true, diagnostics: [] });

        const entries = JSON.parse(project.read(added[0].manifest)).capabilities;
        let compared = 0;
        for (const { id, path, argsSchema } of Object.values(catalogOf(project))) {
          const { properties = {}, required = [] } = argsSchema;
          const { importedFrom } = entries[id.split('.').at(-1)];
          const valueFor = ({ type, items, pattern = '' }) =>
            type === 'array'
              ? [valueFor(items), valueFor(items)]
              : pick(VALUES.filter((value) => new RegExp(pattern).test(value)));
          const names = Object.keys(properties).filter((name) => name !== 'variables');
          for (const given of new Set([names, [...required, ...pick.some(names)]])) {
            const args = Object.fromEntries(
              given.map((name) => [name, valueFor(properties[name])]),
            );
            const about = `${path} ${JSON.stringify(args)}\n${Object.values(files)
              .map((text) => (typeof text === 'string' ? text : JSON.stringify(text)))
              .join('\n')}`;
            const ours = await project.json(
              ['run', '--any-lifecycle', '--yes', '--args', JSON.stringify(args), path],
              { env },
            );
            // A value that could pass for an option, or that would slide into another place, is refused.
            if (/^(unsafe_argument|invalid_args)$/.test(ours.error?.code)) continue;
            const output = ours.data ?? ours.stdout;
            const theirs = await run(
              runner.words(
                { parameters: [], ...importedFrom },
                args,
                Object.values(files).join('\n'),
              ),
              runner.env?.(args),
            );
            assert.deepEqual(
              [ours.exit, shownIn(output)],
              [theirs.code, shownIn(theirs.stdout)],
              about,
            );
            assert.doesNotMatch(output, /TRAPPED/, about);
            for (const value of Object.values(args).flat())
              assert.ok(
                ours.exit !== 0 ||
                  shownIn(output)
                    .flat()
                    .some((word) => word.includes(value)),
                `${JSON.stringify(value)} is lost in ${about}`,
              );
            compared++;
          }
        }
        assert.ok(compared >= added.length / 2);
      },
    );
  }
}
