import { join, relative, resolve } from 'node:path';
import { usageError } from '../../../runtime/base/errors';
import { plainText } from '../../../runtime/base/fingerprint';
import { printable } from '../../../runtime/base/text';
import { isOffered } from '../../../runtime/catalog/capability';
import { COMMON_OPTIONS, lastValue } from '../../catalog/call-syntax/options';
import { AGENTS_FILE, renderAgentsBlock, withAgentsBlock } from '../../catalog/docs/agents-block';
import { REFERENCE_MARK, renderReference } from '../../catalog/docs/reference';
import { readCatalog } from '../../catalog/read-catalog';
import { type Command, projectOf, refuseOperands } from '../command';
import { print, printJson } from '../terminal';

export const docsCommand: Command = {
  usage: ['docs [--out FILE] [--agents] [--check]'],
  details: 'Without --out or --agents the reference is printed.',
  options: {
    out: { value: 'FILE', help: 'Write the reference to this file' },
    agents: { help: `Keep one marked block of ${AGENTS_FILE} current` },
    check: { help: 'Write nothing, and fail when one of those files is out of date' },
    all: { help: 'Include drafts and reviewed capabilities in the reference' },
    ...COMMON_OPTIONS,
  },
  run({ options, operands }) {
    refuseOperands('docs', operands);
    const { projectRoot, built } = projectOf(options);
    const all = readCatalog(built);
    const markdown = renderReference(options.has('all') ? all : all.filter(isOffered));
    const out = lastValue(options, 'out');
    const onlyCheck = options.has('check');

    const edits = new Map<string, (text: string) => string>();
    if (out !== undefined) edits.set(resolve(out), (text) => replaceReference(out, text, markdown));
    if (options.has('agents'))
      edits.set(join(projectRoot, AGENTS_FILE), (text) =>
        withAgentsBlock(text, renderAgentsBlock(all)),
      );
    if (edits.size === 0) {
      if (onlyCheck) throw usageError('--check needs --out or --agents');
      if (options.has('json')) printJson({ ok: true, markdown });
      else print(markdown);
      return 0;
    }

    const { readExactly, saveFiles } =
      require('../../authoring/edit/save-files') as typeof import('../../authoring/edit/save-files');
    const edited = [...edits].map(([path, edit]) => {
      const name = relative(projectRoot, path).replaceAll('\\', '/');
      const before = readExactly(projectRoot, name);
      const after = edit(before ?? '');
      return { name, before, after, changed: plainText(after) !== plainText(before ?? '') };
    });
    if (!onlyCheck)
      saveFiles(
        projectRoot,
        edited.filter(({ changed }) => changed),
      );
    const files = edited.map(({ name, changed }) => ({ file: name, changed }));
    const ok = !onlyCheck || files.every(({ changed }) => !changed);
    const changedText = onlyCheck ? 'is out of date: run this without --check' : 'was written';
    if (options.has('json')) printJson({ ok, files });
    else
      for (const { file, changed } of files)
        print(`${printable(file)} ${changed ? changedText : 'is up to date'}\n`);
    return ok ? 0 : 1;
  },
};

function replaceReference(name: string, text: string, markdown: string): string {
  if (text === '' || text.trimStart().startsWith(REFERENCE_MARK)) return markdown;
  throw usageError(
    `${name} exists, and axf did not write it`,
    'choose another file, or delete it first',
  );
}
