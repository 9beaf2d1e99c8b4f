// Pages run as a reader would follow them, top to bottom, in a new repository. A block whose first
// line names a file is written, a `console` block is run and compared, a `ts` block is checked
// and run, and an `mcp` block is sent to the server. In what is compared, … stands for any text.
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import fastGlob from 'fast-glob';
import { marked } from 'marked';
import { parse } from 'shell-quote';
import { readOptions } from '../compiler/catalog/call-syntax/options';
import { COMMANDS } from '../compiler/cli/command-table';
import { diagnosticsPage } from '../scripts/diagnostics-page';
import { HAS_SANDBOX } from './support/has-sandbox';
import { withServer } from './support/mcp';
import {
  AXF,
  assert,
  Project,
  posixTest,
  REPOSITORY,
  scratchFolder,
  start,
  succeeded,
  test,
} from './support/rig';

const PAGES = fastGlob.sync(['*.md', 'docs/*.md'], { cwd: REPOSITORY });
const textOf = (page) => readFileSync(join(REPOSITORY, page), 'utf8');
const blocksOf = (page) => marked.lexer(textOf(page)).filter(({ type }) => type === 'code');

function patternOf(expected) {
  return new RegExp(`^${expected.split(/…\n?/).map(RegExp.escape).join('[^]*')}$`);
}

/** `→ tool {…}` is a call, and the lines after it are the text of its result. The first line may be `$ axf mcp …`. */
function runToolCalls(project, session, env) {
  const args = /^\$ axf mcp (.*)/.exec(session)?.[1].split(' ');
  const calls = `${session}\n`.matchAll(/^→ (\S+) (.*)\n((?:(?!→ ).*\n)*)/gm);
  return withServer(project, { args, env }, async ({ call }) => {
    for (const [, name, input, expected] of calls)
      assert.match(
        `${(await call(name, JSON.parse(input))).text.trimEnd()}\n`,
        patternOf(expected),
      );
  });
}

async function runSession(project, session, env) {
  for (const [, line, expected] of `${session}\n`.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm)) {
    const { code, stdout } = await start('sh', ['-c', `exec 2>&1; ${line}`], {
      cwd: project.root,
      env,
    });
    // The pages do not set `sandbox.always`, as this test does.
    assert.match(stdout.replaceAll(' (confined)', ''), patternOf(expected), `$ ${line}\n${stdout}`);
    assert.equal(code !== 0, /^error/m.test(expected), `$ ${line} exited ${code}\n${stdout}`);
  }
}

const hasExamples = (page) => blocksOf(page).some(({ lang }) => lang === 'console');

test('every page of the manual opens with an example that runs', () => {
  const others = /CHANGELOG|CONTRIBUTING|architecture|performance/;
  for (const page of PAGES.filter((one) => !others.test(one)))
    assert.match(textOf(page).split(/^## /m).slice(0, 2).join(), /^```console/m, page);
});

for (const page of PAGES.filter(
  (one) => hasExamples(one) && (HAS_SANDBOX || !one.includes('sandbox')),
)) {
  posixTest(`the examples of ${page} run`, async () => {
    // What an example labels `read` must work for an agent too.
    const always = page.includes('sandbox') ? {} : { sandbox: { always: true } };
    const project = new Project({
      'axf.workspace.json': /getting-started|importing/.test(page) ? null : always,
    });
    const tools = new Project(
      { axf: `#!/bin/sh\nexec "${process.execPath}" "${AXF}" "$@"\n` },
      scratchFolder(),
    );
    const identity = {
      GIT_AUTHOR_NAME: 'a',
      GIT_AUTHOR_EMAIL: 'a@example.com',
      GIT_COMMITTER_NAME: 'a',
      GIT_COMMITTER_EMAIL: 'a@example.com',
    };
    const env = { PATH: tools.root + delimiter + process.env.PATH, ...identity };
    await project.write({ '.gitignore': 'node_modules\n' }).link().git('init', '-b', 'main');
    await project.git('commit', '--allow-empty', '-m', 'First commit');
    for (const { lang, text } of blocksOf(page)) {
      const [, file, content] = /^(?:\/\/|#) (\S+)\n([\s\S]*)/.exec(text) ?? [];
      if (file) project.write({ [file]: `${content}\n` });
      if (lang === 'console') await runSession(project, text, env);
      if (lang === 'mcp') await runToolCalls(project, text, env);
      if (lang !== 'ts') continue;
      await succeeded(project.typeCheck(text));
      await succeeded(
        start(process.execPath, ['example.mjs'], {
          cwd: project.write({ 'example.mjs': text }).root,
        }),
      );
    }
    if (!project.has('release.mjs')) return;
    const options =
      '--ignoreConfig --strict --noEmit --checkJs --module nodenext --types node --typeRoots'.split(
        ' ',
      );
    const tsc = join(REPOSITORY, 'node_modules/typescript/bin/tsc');
    const words = [tsc, ...options, join(REPOSITORY, 'node_modules/@types'), 'release.test.mjs'];
    await succeeded(start(process.execPath, words, { cwd: project.root }));
  });
}

test('every axf command line in a code block has options that exist', () => {
  const lines = PAGES.flatMap(blocksOf).flatMap(({ lang, text }) =>
    lang === 'text'
      ? []
      : (text.match(/(?<=^|^\$ |run: (npx --no-install |\S*\/)?)axf [a-z].*/gm) ?? []),
  );
  assert.ok(lines.length > 30);
  for (const line of lines) {
    const [, name, ...tokens] = parse(line.replace(/\$\{\{.*?\}\}/g, 'x'), () => 'x');
    const end = tokens.findIndex((token) => typeof token !== 'string');
    readOptions(
      end === -1 ? tokens : tokens.slice(0, end),
      COMMANDS[name].load().options,
      line,
      name === 'run',
    );
  }
});

test('every link leads to a page, and to a heading on it', () => {
  for (const page of PAGES) {
    for (const [link, path, anchor] of textOf(page).matchAll(
      /\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g,
    )) {
      const target = path ? join(dirname(page), path) : page;
      assert.ok(existsSync(join(REPOSITORY, target)), `${page}: ${link}`);
      const slug = (heading) =>
        heading
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .trim()
          .replaceAll(' ', '-');
      if (anchor)
        assert.ok(
          textOf(target)
            .match(/^#+ .*/gm)
            .map(slug)
            .includes(anchor),
          `${page}: ${link}`,
        );
    }
  }
});

test('docs/diagnostics.md is current', () => {
  assert.equal(textOf('docs/diagnostics.md'), diagnosticsPage());
});
