// The files that `axf init` writes. Each builds as it is.

import { usageError } from '../../../runtime/base/errors';
import { shellLine } from '../../../runtime/base/shell-line';
import { didYouMean } from '../../../runtime/base/suggest';
import type { Capability } from '../../../runtime/catalog/capability';
import { prefixesOf, shortPathOf } from '../../../runtime/catalog/capability';
import { isValidId } from '../../build/resolve/ids';
import { startsWithScope } from '../../catalog/call-syntax/find-by-path';
import type { SourceKind } from '../../schemas';
import type { Manifest, MountFile } from '../../schemas/types';
import { jsonFile } from '../edit/json-text';
import { schemaLink } from './installed-package';
import { slug } from './names';
import type { Changes, ProjectEdit } from './project-edit';

const STARTER_ID = 'workspace.hello';

/** A built-in handler, so that it runs with no git, package.json or other program. */
export function starter(project: ProjectEdit): Changes {
  return fileOf(project, 'hello', 'capability', {
    id: STARTER_ID,
    summary: 'Print a greeting. Delete it once you have capabilities of your own',
    executionTarget: { handler: 'echo.say' },
    sideEffects: 'none',
    lifecycleState: 'active',
    args: { message: 'string = "Hello from axf" # The text to print' },
    examples: ['axf run hello --message hi'],
  });
}

/** `db.migrate` is short for `workspace.db.migrate`. */
export function fullId(typed: string): string {
  const withScope = (name: string): string => (startsWithScope(name) ? name : `workspace.${name}`);
  if (isValidId(withScope(typed))) return withScope(typed);
  const repaired = withScope(
    typed
      .split(/[.:/ ]/)
      .map(slug)
      .join('.'),
  );
  throw usageError(
    `\`${typed}\` is not a valid ID`,
    isValidId(repaired)
      ? `did you mean \`${repaired}\`?`
      : 'write lower-case kebab words joined by dots, such as db.migrate',
  );
}

export function draftCapability(project: ProjectEdit, id: string, commandLine: string[]): Changes {
  const [command = 'node', ...args] = commandLine.length > 0 ? commandLine : ['node', '--version'];
  if (/\s/.test(command) && args.length === 0 && !/^[./]\S*$/.test(command))
    throw usageError(
      `\`${command}\` is one word, and no shell will split it`,
      'leave out the quotes around the command',
    );
  return fileOf(project, shortPathOf(id).replace(/\.(module|mount)$/, '-$1'), 'capability', {
    id,
    summary:
      commandLine.length > 0
        ? `Run \`${shellLine(commandLine)}\``
        : 'Say what it does, in one line',
    run: shellLine([command, ...args]),
    sideEffects: 'unknown',
    lifecycleState: 'draft',
    args: {},
  });
}

/** Mounts every capability of each module. Without modules, the toolspace starts empty. */
export function draftMount(project: ProjectEdit, toolspace: string, modules: string[]): Changes {
  if (toolspace === '' || slug(toolspace) !== toolspace)
    throw usageError(
      `\`${toolspace}\` is not a valid name for a toolspace`,
      `write a lower-case kebab word, such as \`${slug(toolspace) || 'agent'}\``,
    );
  const mountable = Object.values(project.before.catalog.capabilities).filter(
    ({ origin }) => !origin.mount,
  );
  const mounts = modules.map((typed) => {
    const source = moduleNamed(typed, mountable);
    const capabilities = mountable.flatMap(({ id }) =>
      id.startsWith(`${source}.`) ? id.slice(source.length + 1) : [],
    );
    return [source.slice(source.lastIndexOf('.') + 1), { source, capabilities }] as const;
  });
  const moduleMounts = Object.fromEntries(mounts);
  if (Object.keys(moduleMounts).length < new Set(mounts.map(([, { source }]) => source)).size)
    throw usageError(
      'two of these modules would have the same local name',
      'mount one, and add the other to the file under a name of its own',
    );
  return fileOf(project, toolspace, 'mount', { toolspace, policies: [], moduleMounts });
}

function moduleNamed(typed: string, capabilities: Capability[]): string {
  const modules = [...new Set(capabilities.flatMap(({ id }) => prefixesOf(id).slice(1)))];
  const found = modules.filter((name) => name === typed || shortPathOf(name) === typed);
  if (found.length === 1) return found[0] as string;
  if (found.length > 1)
    throw usageError(`\`${typed}\` could mean ${found.join(' or ')}`, 'write it in full');
  throw usageError(
    `\`${typed}\` is not a module: no ID goes on from it`,
    didYouMean(typed, modules.map(shortPathOf)) ??
      'a module is the start of some IDs, such as `repo` for workspace.repo.status',
  );
}

function fileOf(
  project: ProjectEdit,
  stem: string,
  kind: Extract<SourceKind, 'capability' | 'mount'>,
  contents: Manifest | MountFile,
): Changes {
  const name = project.newFile(stem, kind);
  return new Map([
    [name, jsonFile({ $schema: schemaLink(project.root, name, kind), ...contents })],
  ]);
}
