// biome-ignore-all lint/suspicious/noTemplateCurlyInString: it is shell text
// An argument is offered only when its value arrives as data. Each case names what becomes of `v`.
import { justfile } from '../../../compiler/runners/just/justfile';
import { makefile } from '../../../compiler/runners/make/makefile';
import { mise } from '../../../compiler/runners/mise/mise';
import { taskfile } from '../../../compiler/runners/task/taskfile';
import { PLAIN_PATTERNS } from '../../../runtime/validation/plain-words';
import { tasksIn } from '../../support/importing';
import { assert, test } from '../../support/rig';

function verdict(reader, files, wanted = /^v/i) {
  const task = tasksIn(reader, files).find((one) => one.task === 'a');
  if (task.skip) return 'skipped';
  const parameter = task
    .call()
    .parameters.find(({ name, isGeneric }) => wanted.test(name) && !isGeneric);
  if (!parameter) return 'absent';
  const plain = Object.keys(PLAIN_PATTERNS).find(
    (name) => PLAIN_PATTERNS[name] === parameter.pattern,
  );
  return (
    parameter.withheld?.kind ?? plain ?? (parameter.delivery.with ? 'any, with a word' : 'any')
  );
}

/** `@` stands where each runner pastes the value. */
const PASTING = {
  just: (line) => [justfile, { justfile: `a v='x':\n  ${line.replaceAll('@', '{{v}}')}\n` }],
  make: (line) => [
    makefile,
    { Makefile: `V ?= x\na:\n\t${line.replaceAll('$', '$$$$').replaceAll('@', '$(V)')}\n` },
  ],
  task: (line) => [
    taskfile,
    { 'Taskfile.yml': JSON.stringify({ tasks: { a: line.replaceAll('@', '{{.V}}') } }) },
  ],
  mise: (line) => [
    mise,
    {
      'mise.toml': `[tasks.a]\nusage = 'arg "[v]"'\nrun = ${JSON.stringify(line.replaceAll('@', '{{usage.v}}'))}\n`,
    },
  ],
};
const AS_DATA = [
  'echo @',
  'MODE=@ env',
  'cp a "dist/@.tar" && ls',
  'echo hi > @',
  '{ echo @; date; } | sort > list; wc list',
  'if [ "@" = x ]; then echo y; fi',
  'for f in @; do wc "$f"; done',
  'python -m pytest @',
  'sudo -E rm -f @',
  'npm run test -- @',
  'echo @ | sed s/a/b/',
  'bash tools/x.sh @',
  'x=$(cat @); echo "$x"',
];
const AS_CODE = [
  '@ x',
  'A=1 @ x',
  'A="1 2" B=2 @',
  './tools/@',
  'true && @',
  'true; ! @',
  'if @; then :; fi',
  'for f in a; do @ $f; done',
  '{ @; }',
  '(cd a && @)',
  'echo $(@ x)',
  'echo "`@`"',
  '$(which @) x',
  '2>/dev/null @',
  'cat a | @',
  'env A=1 @',
  'sudo -u me nice -n 1 @',
  'timeout 5 @',
  'xargs -n1 @',
  'exec @',
  'find . -exec @ {} +',
  'sh -c "echo @"',
  'bash @',
  '. @',
  'eval echo @',
  'node @',
  'node -e "f(@)"',
  'python -m @',
  'awk @ file',
  'ssh host ls @',
  'npx @',
  'npm run @',
  'uv run @',
  'make @',
  'echo @ | sh',
  'sh < @',
  'x=@; $x',
  'x=@; y="$x"; "$y" a',
  'for f in @; do $f; done',
  'echo @ | while read f; do $f; done',
  'f() { "$1"; }; f @',
  'PATH=@ ls',
  'export LD_PRELOAD=@; ls',
  '$SUDO @',
  'echo "@',
  '(echo @) | sh',
  '{ echo @; } | cat | sh',
  'for i in 1; do echo @; done | bash',
  'echo @ | { true; sh; }',
  'echo @ | tee >(sh)',
  'echo @ > g.sh; sh g.sh',
  'echo @ | tee g; ./g',
  'printf -v c %s @; $c',
];
for (const [runner, inFile] of Object.entries(PASTING)) {
  test(`${runner}: a pasted value is offered as a plain word, unless it would be run`, () => {
    const found = (lines) => lines.map((line) => [line, verdict(...inFile(line))]);
    assert.deepEqual(
      found(AS_DATA),
      AS_DATA.map((line) => [line, 'word']),
    );
    assert.deepEqual(
      found(AS_CODE),
      AS_CODE.map((line) => [line, 'code']),
    );
  });
}

function cases(reader, fileOf, list) {
  test(`${reader.runners[0]}: its own constructs`, () => {
    assert.deepEqual(
      list.map(([text]) => [text, verdict(reader, fileOf(text))]),
      list,
    );
  });
}

cases(justfile, (text) => ({ justfile: `${text}\n` }), [
  ['a v:\n  echo {{quote(v)}}', 'any'],
  ['a v:\n  {{quote(v)}} x', 'code'],
  ['a v:\n  sh -c {{quote(v)}}', 'code'],
  ['a $v:\n  echo "$v"', 'any'],
  ['a $v:\n  echo $v', 'word'],
  ['a $v:\n  "$v"', 'code'],
  ['a $v:\n  [[ "$v" -gt 1 ]]', 'word'],
  ['a $v:\n  [[ "$v" == 1 ]]', 'any'],
  ['a $v:\n  (( v > 1 ))', 'word'],
  ['a $v:\n  for ((i = 0; i < v; i++)); do :; done', 'word'],
  ['a $v:\n  let "n = $v"', 'word'],
  ['a $v:\n  declare -i n; n="$v"', 'word'],
  ['a $v:\n  echo "${list[v]}"', 'word'],
  ['a $v:\n  echo "${text:0:$v}"', 'word'],
  ['a $v:\n  echo "${v:0:7}"', 'any'],
  ["a $v:\n  sh -c '$v'", 'code'],
  ['set export\na v:\n  ${v:-ls} x', 'code'],
  ['set positional-arguments\na *v:\n  "$@"', 'code'],
  ['set positional-arguments\na v:\n  echo "$1"', 'any'],
  ['a v_flags:\n  ls {{v_flags}}', 'words'],
  ['a v_flags:\n  FLAGS={{v_flags}} ls', 'word'],
  ['a *v:\n  FLAGS={{v}} ls', 'code'],
  ['a v: (b "sudo" v)\nb p q:\n  {{p}} {{quote(q)}}', 'code'],
  ['a v: (b v "x")\nb p q:\n  {{q}} y {{quote(p)}}', 'any'],
  ['a v: (b "x" + v)\nb p:\n  {{p}}', 'code'],
  ['a v w=v:\n  {{w}}', 'code'],
  ['a v:\n  echo {{ if v == "" { "a" } else { "b" } }}', 'any'],
  ['a v:\n  ls {{ if v == "" { "" } else { "--x " + v } }}', 'word'],
  ['a v:\n  {{ "sh -c " + v }}', 'code'],
  ['a v:\n  echo {{shell(v)}}', 'code'],
  ['a v:\n  echo {{read(v)}}', 'code'],
  ['sudo := "sudo"\na v:\n  {{sudo}} {{v}}', 'code'],
  ['cargo := "cargo"\na v:\n  {{cargo}} {{v}}', 'word'],
  ['a v:\n  #!/usr/bin/env python3\n  print({{v}})', 'code'],
  ['a $v:\n  #!/usr/bin/env python3\n  print(1)', 'any'],
  ['a v:\n  #!/bin/sh\n  sh <<EOF\n  {{v}}\n  EOF', 'code'],
  ['a v:\n  #!/bin/sh\n  cat <<EOF\n  {{quote(v)}}\n  EOF', 'word'],
  ['set shell := ["node", "-e"]\na v:\n  f({{v}})', 'code'],
  ['[sparkle]\na v:\n  echo', 'skipped'],
  ['a v: b\n[sparkle]\nb:', 'skipped'],
  ["[arg('v', sparkle)]\na v:", 'skipped'],
  ['set sparkle\na v:\n  echo {{v}}', 'lost'],
]);

cases(makefile, (text) => ({ Makefile: `${text}\n` }), [
  ['RUN = $(V) x\na:\n\t$(RUN)', 'code'],
  ['a:\n\t$(SUDO) $(V)', 'code'],
  ['a:\n\t$(Q)$(V)', 'code'],
  ['a:\n\t@-+$(V)', 'code'],
  ['a:\n\t$(Q)echo $(V)', 'word'],
  ['PY ?= pytest\na:\n\t$(PY) $(V)', 'word'],
  ['a:\n\t$(CC) -o $(V)', 'word'],
  ['a:\n\techo a \\\n\t  $V', 'word'],
  ['a:\n\ttrue && \\\n\t  $(V)', 'code'],
  ['a:\n\tls $(if $(V),-I $(V))', 'word'],
  ['a:\n\t$(if $(X),$(V),ls) x', 'code'],
  ['a:\n\techo $(shell $(V))', 'code'],
  ['X := $(shell cat $(V))\na:\n\techo $(V)', 'code'],
  ['X != $(V)\na:\n\techo $(V)', 'code'],
  ['a:\n\techo $(V); $$V', 'code'],
  ['a:\n\techo $($(V))', 'code'],
  ['a:\n\techo $(foreach x,$(V),$(x))', 'code'],
  ['f = $(1) x\na:\n\t$(call f,$(V))', 'code'],
  ['define f\necho\n$(V)\nendef\na:\n\t$(f)', 'code'],
  ['a: $(V)\n\techo $(V)', 'code'],
  ['ifeq ($(V),x)\nendif\na:\n\techo $(V)', 'code'],
  ['export PATH := $(V)\na:\n\techo $(V)', 'code'],
  ['export X = $(V)\na:\n\techo $(V); $$X', 'code'],
  ['SHELL = $(V)\na:\n\techo $(V)', 'code'],
  ['SHELL = python3\na:\n\tprint($(V))', 'code'],
  ['SHELL := /usr/bin/env bash\na:\n\techo $(V)', 'word'],
  ['a: b\n\techo $(V)\nb:\n\t$(V)', 'code'],
  ['a:\n\techo $(V)\nb:\n\t$(V)', 'word'],
  ['a: x.o\n\techo $(V)\n%.o:\n\t$(V)', 'code'],
  ['a: $(addprefix do-,x)\n\techo $(V)\ndo-x:\n\t$(V)', 'code'],
  ['a:\n\techo $(V)\n\t$(MAKE) b\nb:\n\t$(V)', 'code'],
  ['a:\n\techo $(V)\n\t$(MAKE) -C sub', 'code'],
  ['$(eval $(RULES))\na:\n\techo $(V)', 'code'],
  ['V = 1\na:\n\techo $(V)', 'constant'],
  ['a: V = 1\na:\n\techo $(V)', 'constant'],
]);

const included = { 'more.yml': 'vars: { V: production }\ntasks: { b: echo }' };
cases(taskfile, (text) => ({ 'Taskfile.yml': text, ...included }), [
  ['tasks: { a: "echo {{shellQuote .V}}" }', 'any'],
  ['tasks: { a: "{{.V | q}} x" }', 'code'],
  ['tasks: { a: "{{if .X}}echo{{end}} {{.V}}" }', 'code'],
  ['tasks: { a: "ls {{if .V}}-l{{end}}" }', 'any'],
  ['tasks: { a: "ls {{with .V}}{{.}}{{end}}" }', 'code'],
  ['tasks: { a: "{{$x := .V}}ls" }', 'code'],
  ['tasks: { a: { requires: { vars: [V] }, cmd: "$V" } }', 'code'],
  ['tasks: { a: { env: { X: "{{.V}}" }, cmd: "$X" } }', 'code'],
  ['tasks: { a: { env: { X: "{{.V}}" }, cmd: ls } }', 'any'],
  ['tasks: { a: { vars: { X: { sh: "{{.V}}" } }, cmd: "echo {{.V}}" } }', 'code'],
  ['tasks: { a: { dir: "{{.V}}", cmd: ./run } }', 'code'],
  ['tasks: { a: { cmds: [{ task: "b-{{.V}}" }] }, b-1: ls }', 'code'],
  ['tasks: { a: { cmds: [{ task: b, vars: { X: "{{.V}}" } }] }, b: "{{.X}}" }', 'code'],
  ['tasks: { a: { cmds: [{ defer: "{{.V}}" }] } }', 'code'],
  ['tasks: { a: { preconditions: [{ sh: "{{.V}}" }] } }', 'code'],
  ['tasks: { a: { cmd: { for: { var: V }, cmd: "{{.ITEM}}" } } }', 'code'],
  ['tasks: { a: { cmd: { for: { var: X, as: V }, cmd: "echo {{.V}}" } } }', 'constant'],
  ['tasks: { a: \'echo {{"{{.V}}"}} {{`{{.V}}`}} {{/* .V */}}\' }', 'absent'],
  ['vars: { V: "" }\ntasks: { a: "echo {{q .V}}" }', 'any, with a word'],
  ['vars: { V: one }\ntasks: { a: "echo {{q .V}}" }', 'constant'],
  [
    'includes: { m: more.yml }\nvars: { V: \'{{.V | default "x"}}\' }\ntasks: { a: "echo {{q .V}}" }',
    'any, with a word',
  ],
  ['dotenv: [.env]\nvars: { X: "x{{.V}}" }\ntasks: { a: "echo {{.X}}" }', 'lost'],
  ['tasks: { a: { sparkle: 1, cmd: "echo {{.V}}" } }', 'skipped'],
  ['sparkle: 1\ntasks: { a: "echo {{.V}}" }', 'lost'],
  ['tasks: { a: { deps: ["far:b"], cmd: "echo {{.V}}" } }', 'lost'],
]);

cases(mise, (text) => ({ 'mise.toml': `[tasks.a]\n${text}\n` }), [
  ['usage = \'arg "<v>"\'\nrun = \'echo "$usage_v"\'', 'any'],
  ["usage = 'arg \"<v>\"'\nrun = 'echo ${usage_v?}'", 'word'],
  ['usage = \'arg "<v>"\'\nrun = \'"$usage_v" x\'', 'code'],
  ["usage = 'arg \"<v>\"'\nrun = 'echo {{ usage.v | quote }}'", 'any'],
  ["usage = 'arg \"<v>\"'\nrun = 'echo {{ exec(command=usage.v) }}'", 'code'],
  ['usage = \'arg "<v>"\'\ndepends = ["b {{usage.v}}"]', 'code'],
  ['usage = \'arg "<v>"\'\nshell = "node -e"\nrun = "f({{usage.v}})"', 'code'],
  ['usage = \'flag "-v" count=#true\'\nrun = "ls"', 'lost'],
  ['usage = \'cmd "sub" { arg "<v>" }\'\nrun = "ls"', 'skipped'],
  ['sparkle = 1\nrun = "ls"', 'skipped'],
  ['extends = "far"', 'skipped'],
  ['dir = "{{cwd}}"\nrun = "ls"', 'skipped'],
]);
