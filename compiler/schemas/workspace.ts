import { gate } from './gate';
import { fileSchema, list, matching, record, text } from './parts';
import { workspaceSandbox } from './sandbox';
import { envFile } from './short-form';

const NOT_ABSOLUTE = '(?!!?([/~]|[A-Za-z]:))(?!\\s|.*\\s$)';

export const workspaceSchema = fileSchema(
  'WorkspaceFile',
  record('Marks the root of a project. {} is valid.', {
    include: list(
      matching(
        `^${NOT_ABSOLUTE}[^\\\\]+$`,
        'must be a glob relative to the project root, written with `/` and no space at either end',
      ),
      'Globs of the source files; ["manifests/**/*.json"] by default. A leading ! excludes.',
    ),
    outDir: matching(
      `^${NOT_ABSOLUTE}(?![./]*$)(?!(.*/)?\\.\\.(/|$))[^\\\\]+$`,
      'must be a folder inside the project, written with `/` and no space at either end',
      'Where the build writes; "generated" by default.',
    ),
    prefer: list(text('An ID.'), 'IDs that get their short path when another ID wants it too.'),
    secretEnv: list(
      matching('^[^=\\s]+$', 'must be the name of a variable, in which `*` stands for any text'),
      'Variables whose values are masked over MCP, beside those that look secret by their name.',
    ),
    envFile,
    sandbox: workspaceSandbox,
    history: { description: 'false keeps calls out of `axf history`.', type: 'boolean' },
    gate,
    packs: list(
      matching(
        '^(\\.\\.?/[^\\\\]+|(@[\\w.-]+/)?\\w[\\w.-]*)$',
        'must be the name of a package, or a folder that starts with ./',
      ),
      'Packages or folders whose manifests/ are compiled into this catalog.',
    ),
  }),
);
