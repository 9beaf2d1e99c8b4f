// The code behind a capability, which no catalog holds.
import { readFileSync } from 'node:fs';
import { posix, win32 } from 'node:path';
import { probe, projectFile } from '../../../runtime/base/disk';
import { own } from '../../../runtime/base/json-value';
import {
  type Capability,
  type Catalog,
  isReleased,
  PLATFORMS,
} from '../../../runtime/catalog/capability';
import { withInlineSteps } from '../../../runtime/catalog/flow';
import { capabilityOn } from '../../../runtime/catalog/platforms';
import type { Target } from '../../../runtime/catalog/target';
import { nameInProject, targetOf } from '../../../runtime/catalog/target';
import { withHostVars } from '../../../runtime/plan/host-vars';
import type { Resolution } from '../../build/resolve/catalog';
import type { RuleId } from '../../diagnostics/rules';
import type { Commit } from '../base/commit';
import { type Finding, finding } from '../finding';
import { placeIn } from './catalogs';
import { describeChange } from './pair';
import { compareTasks } from './tasks';

const SCRIPT_NAME = /^[^\s-][^\n*]*\.([cm]?[jt]sx?|(ba|z|fi)?sh|py|rb|pl|php|lua|go|ps1|cmd|bat)$/i;

type ReadContent = (name: string) => string | undefined;

interface Script {
  id: string;
  before: string;
  after: string;
}

export function compareScripts(
  projectRoot: string,
  commit: Commit,
  base: Catalog,
  head: Resolution,
): Finding[] {
  const pairs = Object.values(base.capabilities).flatMap((before) => {
    const after = own(head.catalog.capabilities, before.id);
    return after && isReleased(before) ? [{ before, after }] : [];
  });
  const scripts = pairs.flatMap(({ before, after }) => {
    const current = scriptsOf(after);
    return [...scriptsOf(before)].flatMap(([word, name]): Script[] => {
      const now = current.get(word);
      return now === undefined ? [] : [{ id: before.id, before: name, after: now }];
    });
  });
  commit.preload(scripts.map(({ before }) => before));
  const readOld = contentReader((name) => commit.read(name));
  const readNew = contentReader((name) => {
    const path = projectFile(projectRoot, name);
    return ['file', 'executable'].includes(probe(path)) ? readFileSync(path) : undefined;
  });

  const findings: Finding[] = [];
  const note = (rule: RuleId, id: string, field: string, text: string): void => {
    findings.push(finding(rule, id, placeIn(head, id, [field]), `\`${id}\`: ${text}`));
  };
  const appeared = scripts.filter(
    ({ before, after }) => readOld(before) === undefined && readNew(after) !== undefined,
  );
  const untracked = commit.git.ignored([...new Set(appeared.map(({ after }) => after))]);
  for (const { id, before, after } of scripts) {
    const [from, to] = [readOld(before), readNew(after)];
    if (untracked.has(after) || commit.isOutside(before)) {
      note(
        'partial-comparison',
        id,
        'executionTarget',
        `\`${after}\` is not in git, so its content was not compared`,
      );
    } else if (from !== to) {
      note(
        'script-changed',
        id,
        'executionTarget',
        `the script \`${after}\` ${describeChange(from, to)}`,
      );
    }
  }
  return findings.concat(compareTasks(pairs, asUtf8(readOld), asUtf8(readNew), head));
}

function asUtf8(read: ReadContent): ReadContent {
  return (name) => {
    const content = read(name);
    return content && Buffer.from(content, 'latin1').toString();
  };
}

/** Reads each file once, byte for byte but for what a checkout varies: a BOM and line ends. */
function contentReader(read: (name: string) => Buffer | undefined): ReadContent {
  const contents = new Map<string, string | undefined>();
  return (name) => {
    if (!contents.has(name))
      contents.set(
        name,
        read(name)
          ?.toString('latin1')
          .replace(/^\xef\xbb\xbf/, '')
          .replaceAll('\r\n', '\n'),
      );
    return contents.get(name);
  };
}

/** The files that a target runs, by the word that names each in the manifest. */
function scriptsOf(capability: Capability): Map<string, string> {
  const variants = [undefined, ...PLATFORMS].flatMap(
    (platform) => capabilityOn(capability, platform) ?? [],
  );
  return new Map(
    [...new Set(variants)]
      .flatMap(withInlineSteps)
      .flatMap((one) => [...scriptsOfTarget(targetOf(withRootHere(one)))]),
  );
}

/** Names count from the project root, which is what `{root}` is in a checkout. */
function withRootHere(capability: Capability): Capability {
  return withHostVars(capability, { executionRoot: '.', cwd: '.', platform: 'linux' });
}

function scriptsOfTarget(target: Target): Map<string, string> {
  if (target.kind === 'built-in' || target.kind === 'flow') return new Map();
  if (target.kind === 'module') return new Map([[target.module, target.file]]);
  const { command, launcherArgs, file, args, cwd } = target;
  const words = [
    ...(command?.includes('/') ? [command] : []),
    ...[...launcherArgs, ...args].filter(
      (word): word is string => typeof word === 'string' && SCRIPT_NAME.test(word),
    ),
  ].filter((word) => !win32.isAbsolute(cwd.path) && !win32.isAbsolute(word));
  const scripts = new Map(words.map((word) => [word, posix.join(cwd.path, word)]));
  const name = file && nameInProject(file);
  return name ? scripts.set(file.path, name) : scripts;
}
