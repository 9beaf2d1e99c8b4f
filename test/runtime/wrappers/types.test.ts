// What the type checker, an editor and a crash show to the author of a script.
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Project as Editor, ts } from 'ts-morph';
import { assert, once, REPOSITORY, succeeded, test } from '../../support/rig';
import { builtModule } from '../../support/short-form';

const CAPABILITIES = {
  status: { summary: 'Show the changes', run: 'git status --short' },
  add: {
    run: 'git add {paths} [{deep}]',
    args: {
      paths: 'string[]',
      'deep?': {
        type: 'object',
        properties: { list: { type: 'array', items: { type: 'integer' } } },
      },
    },
  },
  count: { run: 'git log [-n {count}]', args: { 'count?': 'integer' }, outputModes: ['lines'] },
  rows: {
    run: 'git log',
    outputModes: ['jsonl'],
    outputSchema: { type: 'object', properties: { hash: { type: 'string' } }, required: ['hash'] },
  },
  fails: { run: 'node fail.js {words}', args: { words: 'string', 'token?': 'secret' } },
};
const project = once(() =>
  builtModule(
    CAPABILITIES,
    {},
    {
      'fail.js':
        "for (let n = 1; n <= 30; n++) console.error('\\x1b[31mline', n, process.env.TOKEN); process.exit(3)",
    },
  ),
);
const IMPORTS = `import { type CallOptions, capabilities, createCapabilities } from './generated/index.mjs';
  type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
  const is = <Expected,>() => <Actual,>(_: Actual, ...proof: Same<Actual, Expected> extends true ? [] : [never]) => proof;`;

test('without @types/node: redirected data is undefined, arrays may be readonly, and `args` follows `id`', async () => {
  await succeeded(
    (await project()).typeCheck(`${IMPORTS}
      const options: CallOptions = { stderr: 'inherit', stdin: new Uint8Array(1), executionRoot: '.' };
      is<string>()(await capabilities.status({}, options));
      is<undefined>()(await capabilities.status({}, { stdout: { file: 'a' } }));
      is<undefined>()(await capabilities.status(undefined, { stdout: 'inherit', timeoutMs: 1 }));
      is<string | undefined>()(await capabilities.status({}, { stdout: options.stdin ? 'inherit' : undefined }));
      is<Promise<string>>()(null as unknown as ReturnType<typeof capabilities.status>);
      is<string[]>()(await capabilities.count());
      is<string | undefined>()((await capabilities.rows()).at(0)?.hash);
      const attempt = await capabilities.status.attempt({}, { stdout: 'inherit' });
      if (attempt.ok) is<undefined>()(attempt.data);
      for await (const line of capabilities.status.start().lines()) is<string>()(line);

      const paths = ['a', 'b'] as const;
      await capabilities.add({ paths, deep: { list: [1] as readonly number[] } });
      createCapabilities({
        intercept({ id, args }, next) {
          if (id === 'workspace.count') is<number | undefined>()(args.count);
          // @ts-expect-error
          if (id === 'workspace.nope') return;
          return next();
        },
      });
      // @ts-expect-error
      await capabilities.add({ paths: [1] });
      // @ts-expect-error
      await capabilities.add();
      // @ts-expect-error
      await capabilities.status({}, { stdout: 'pipe' });
      // @ts-expect-error
      await capabilities.status({}, { stdout: 'inherit', timeout: 1 });
    `),
  );
});

test('with @types/node, a job has Node’s streams and can be disposed of', async () => {
  const here = (await builtModule(CAPABILITIES)).link();
  symlinkSync(
    join(REPOSITORY, 'node_modules/@types'),
    here.path('node_modules/@types'),
    'junction',
  );
  await succeeded(
    here.typeCheck(`/// <reference types="node" />
      /// <reference lib="esnext.disposable" />
      import { createReadStream, createWriteStream } from 'node:fs';
      import type { Readable } from 'node:stream';
      ${IMPORTS}
      await using job = capabilities.status.start({}, { stdin: createReadStream('a'), stderr: process.stderr });
      is<Readable>()(job.stdout);
      is<undefined>()(await capabilities.count({}, { stdin: job.stdout, stdout: createWriteStream('b') }));
    `),
  );
});

test('options in the place of arguments get a readable error, from the type checker and at run time', async () => {
  const here = await project();
  const { stdout } = await here.typeCheck(
    "import { capabilities } from './generated/index.mjs'; capabilities.status({ timeoutMs: 1 }); capabilities.count({ timeoutMs: 1 });",
  );
  assert.match(
    stdout,
    /^.*takes no arguments; options come second.*\n.*'timeoutMs' does not exist in type .*Count.Args.*\n$/,
  );
  await succeeded(
    here.script(
      'await assert.rejects(capabilities.status({ timeoutMs: 1 }), { hint: /options come second/ });',
    ),
  );
});

test('hover and signature help show the summary, the command and the manifest', async () => {
  const here = (await project()).link();
  const text =
    "import { capabilities } from './generated/index.mjs'; capabilities.status(); capabilities.status;";
  const editor = new Editor({ compilerOptions: { module: ts.ModuleKind.NodeNext, types: [] } });
  const file = editor.createSourceFile(here.path('edited.mts'), text).getFilePath();
  const service = editor.getLanguageService().compilerObject;
  const help = service.getSignatureHelpItems(file, text.indexOf('()') + 1, undefined);
  for (const { documentation } of [
    help.items[help.selectedItemIndex],
    service.getQuickInfoAtPosition(file, text.indexOf('status')),
    service.getQuickInfoAtPosition(file, text.lastIndexOf('status')),
  ])
    assert.match(
      ts.displayPartsToString(documentation),
      /^Show the changes\s+Runs `git status --short`, from `manifests\/all.module.json`/,
    );
});

test('an error has the masked command line and the end of stderr, and shows no minified source', async () => {
  const here = await project();
  const { stderr } = await here.script(
    "\nawait capabilities.fails({ words: 'a s3cr3t-value', token: 's3cr3t-value' });",
  );
  assert.match(
    stderr,
    /exited with code 3\n {2}\$ node fail.js 'a \*\*\*'\n {2}line 21 \*\*\*\n(.*\n){8} {2}line 30 \*\*\*\n +at .*script-\d+\.mjs:4/,
  );
  assert.doesNotMatch(stderr.replace(/^await cap.*/m, ''), /s3cr3t|runtime-core/);
  for (const code of [
    'capabilities.count.plan({ count: "x" })',
    'createCapabilities({ nope: 1 })',
    'capabilities.count({ count: "x" })',
    'await capabilities.count.start({ count: "x" }).ready',
  ])
    assert.match(
      (await here.script(code)).stderr,
      /^(?!.*(=>|function ?\()).{0,400}CapabilityError: /s,
      code,
    );
});
