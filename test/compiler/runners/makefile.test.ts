import { makefile } from '../../../compiler/runners/make/makefile';
import {
  assertRefuses,
  assertShows,
  call,
  catalogOf,
  imported,
  skipsOf,
  tasksIn,
  toolTest,
} from '../../support/importing';
import { assert, once, test } from '../../support/rig';

const MAKEFILE = `STAMP := $(shell touch ran)
NODE ?= node
TAG ?= latest
IMAGE = app:$(TAG)
FIXED = one
include rules/*.mk

##@ Building

# Build the image
.PHONY: image docs.html
image:
\t@$(NODE) show.js $(IMAGE) $(FIXED) $$HOME_NOT_SET
test: out/a.o ## Run the tests
\t@node show.js $(ARGS)
docs.html test\\:unit:
\t@node show.js $@
fail: ; exit 7
out/a.o: ;
%.o: %.c
_helper:
`;
const project = once(() => imported({ Makefile: MAKEFILE, 'rules/lint.mk': 'lint:\n' }));

test('targets carry over with their comments and open variables, and nothing runs', async () => {
  const catalog = catalogOf(await project());
  assert.equal((await project()).has('ran'), false);
  assert.deepEqual(
    Object.values(catalog).map(({ path }) => path.slice(5)),
    ['docs-html', 'fail', 'image', 'lint', 'test', 'test-unit'],
  );
  assert.deepEqual(
    [catalog['workspace.make.image'].summary, catalog['workspace.make.test'].summary],
    ['Build the image', 'Run the tests'],
  );
  assert.deepEqual(
    catalog['workspace.make.image'].parameters.map(({ name }) => name),
    ['tag', 'variables'],
  );
  assert.deepEqual(skipsOf((await project()).report), {
    'out/a.o': 'a file, and not in .PHONY',
    '%.o': 'a pattern rule',
    _helper: 'private',
  });
});

test('a value that make or its shell would change is refused, as is another target', async () => {
  await assertRefuses(await project(), 'make.image', { tag: '$(shell touch x)' });
  for (const word of ['fail', '-n', 'A=$(B)', 'A!=id'])
    await assertRefuses(await project(), 'make.image', { variables: [word] });
});

toolTest('make', 'values arrive, and a failure is a failure', async () => {
  await assertShows(await project(), 'make.image', {}, ['app:latest', 'one']);
  await assertShows(await project(), 'make.image', { tag: '1.2', variables: ['FIXED=two'] }, [
    'app:1.2',
    'two',
  ]);
  await assertShows(await project(), 'make.test', { args: '-k slow' }, ['-k', 'slow']);
  await assertShows(await project(), 'make.test-unit', {}, ['test:unit']);
  assert.equal((await call(await project(), 'make.fail')).exit, 2);
});

function offered(text) {
  return tasksIn(makefile, { Makefile: text }).filter(({ skip }) => !skip);
}

test('a variable that an unread file could set is not offered, as the value might be ignored', () => {
  const [task] = offered('-include .env\nA ?= 1\na:\n\techo $(A)\n');
  assert.deepEqual(
    task.call().parameters.map(({ name, withheld }) => [name, withheld?.reason]),
    [
      ['A', '`.env` is not read, and may set it'],
      ['variables', undefined],
    ],
  );
});

for (const [text, targets] of [
  ['a b: c\nd:: e\nf g &: h\n', ['a', 'b', 'd', 'f', 'g']],
  ['A = b:c\nB ::= d:e\nexport C := f:g\na: V = 1\n', []],
  ['define X\nfake:\ndefine Y\nendef\nfake2:\nendef\na:\n', ['a']],
  ['A = x \\\nfake: y\n# note \\\nfake2:\na:\n\techo \\\nfake3:\n', ['a']],
  ['ifeq ($(A),b:c)\na:\nelse\nb:\nendif\n', ['a', 'b']],
  ['ALL = a b\nALL += c\n$(ALL):\n$(UNKNOWN)-x:\n$(info d: e)\n', ['a', 'b', 'c']],
  ['.RECIPEPREFIX = >\na:\n>echo b: c\n', ['a']],
  ['include Makefile\nexport: a\n__proto__ constructor:\n', ['export', 'constructor']],
  ['# CMAKE generated file: DO NOT EDIT!\nall:\n', []],
  ['vpath %.c a:b\n', []],
  ['$(}info a: b)\n', []],
  ['V = a b: W := 2\n$(V): c\n', []],
  ['override V = a\nV += b\n$(V):\n', []],
  ['define :W =\nendef\n\\=\n', []],
  ['V = a # note\n$(V)b:\n', ['a', 'b']],
  ['ifdef V\nendef\nendif\na:\n', ['a']],
  ['%: common-% ;\ncommon-build:\n', ['common-build', 'build']],
  ['\\', []],
  ['\ud800a:\n', []],
]) {
  test(`the targets of ${JSON.stringify(text)}`, () => {
    assert.deepEqual(
      offered(text).map(({ task }) => task),
      targets,
    );
  });
}

test('conditionals that nest without end are refused', () => {
  assert.throws(() => offered('ifdef V\na:\n'.repeat(10_000)), /line 129: .*limit of 64/);
});

test('a Latin-1 comment is no obstacle, and is not shown garbled', async () => {
  const latin = await imported({ Makefile: Buffer.from('# Café\nbuild:\n\techo hi\n', 'latin1') });
  assert.deepEqual(
    latin.report.added.map(({ task, summary }) => [task, summary]),
    [['build', 'Run `echo hi`']],
  );
});
