import { posix, win32 } from 'node:path';
import { own } from '../../../runtime/base/json-value';
import { didYouMean } from '../../../runtime/base/suggest';
import { joinWords, quoted } from '../../../runtime/base/text';
import type { ExecutionTarget, TargetFile } from '../../../runtime/catalog/capability';
import { WAYS_TO_RUN, withoutExtensions } from '../../../runtime/catalog/declarations';
import { BUILT_INS } from '../../../runtime/handlers/built-ins';
import type { Collector } from '../../diagnostics/collector';
import { below, type JsonPath, keyOf, type Locator, type Place } from '../../diagnostics/place';
import type { Declaration } from '../load/declarations';
import { isFlow } from '../load/declarations';

const PROCESS_KEYS = ['args', 'cwd', 'env', 'passEnv'] as const;

/** Checks which keys of `executionTarget` go together, and returns it without authors' `x-*` keys. */
export function resolveTarget(
  { manifest, unusable, source, at: atManifest }: Declaration,
  report: Collector,
): ExecutionTarget {
  if (unusable.has('executionTarget')) return {};
  const target = withoutExtensions(manifest.executionTarget ?? {}) as ExecutionTarget;
  const at = below(atManifest, 'executionTarget');
  const refuse = (place: Place, message: string, help?: string): void =>
    report.add('invalid-target', place, message, { help });

  const kinds = (['command', 'target', 'handler'] as const).filter((key) => key in target);
  if (kinds.length === 0 && !WAYS_TO_RUN.some((key) => key in manifest || unusable.has(key)))
    refuse(keyOf(at()), '`executionTarget` needs a `command`, a `target` or a `handler`');
  if (kinds.length > 1)
    refuse(
      keyOf(at(kinds[1] as string)),
      `\`executionTarget\` cannot have ${joinWords(kinds.map(quoted), 'and')} together`,
    );
  if (target.launcher && !target.target) {
    refuse(
      keyOf(at('launcher')),
      'a `launcher` needs a `target` to launch',
      'add a `target`, or use `command` and `args`',
    );
  }
  if (target.module !== undefined && target.handler === undefined) {
    refuse(
      keyOf(at('module')),
      '`module` needs a `handler`',
      'name the exported function in `handler`',
    );
  }
  const adapterType = isFlow(manifest) ? 'flow' : target.handler === undefined ? 'cli' : 'internal';
  if (kinds.length <= 1 && (manifest.adapterType ?? adapterType) !== adapterType) {
    refuse(
      atManifest('adapterType'),
      `\`adapterType\` must be "${adapterType}" for what this runs`,
      'correct or remove it',
    );
  }

  if (target.target)
    checkTargetFile(target.target, source.pack !== undefined, below(at, 'target'), report);
  if (target.module !== undefined) checkRelativePath(target.module, at('module'), report);
  if (target.handler !== undefined && kinds.length === 1) {
    for (const key of PROCESS_KEYS.filter((name) => name in target)) {
      refuse(
        keyOf(at(key)),
        `a handler starts no process, so \`${key}\` would do nothing`,
        'remove it',
      );
    }
    if (target.module === undefined && !own(BUILT_INS, target.handler)) {
      report.add(
        'unknown-handler',
        at('handler'),
        `there is no built-in handler \`${target.handler}\``,
        {
          help:
            didYouMean(target.handler, Object.keys(BUILT_INS)) ??
            'add `module` to run a function of your own',
        },
      );
    }
  }
  checkText(target, [], at, report);
  return target;
}

function checkTargetFile(
  file: TargetFile,
  isInPack: boolean,
  at: Locator,
  report: Collector,
): void {
  const refuse = (key: string, message: string, help: string): void =>
    report.add('invalid-target', keyOf(at(key)), message, { help });
  checkRelativePath(file.path, at('path'), report);
  if (file.fromEnv !== undefined && file.relativeTo) {
    refuse(
      'relativeTo',
      '`relativeTo` and `fromEnv` both name the root',
      'use `fallbackRoot` and `fallbackRelativeTo`',
    );
  }
  if (file.fallbackRoot !== undefined && file.fromEnv === undefined)
    refuse(
      'fallbackRoot',
      '`fallbackRoot` needs `fromEnv`',
      'add `fromEnv`, or put the folder in `path`',
    );
  if (file.fallbackRelativeTo && file.fallbackRoot === undefined)
    refuse('fallbackRelativeTo', '`fallbackRelativeTo` needs `fallbackRoot`', 'add it');
  for (const key of ['relativeTo', 'fallbackRelativeTo'] as const) {
    if (file[key] === 'pack' && !isInPack)
      refuse(
        key,
        'this manifest is not in a pack',
        'use "workspace", or list its folder under `packs`',
      );
  }
}

function checkRelativePath(path: string, place: Place, report: Collector): void {
  const refuse = (message: string, help: string): void =>
    report.add('invalid-target', place, `\`${path}\` ${message}`, { help });
  if (win32.isAbsolute(path) || /^[A-Za-z]:/.test(path)) {
    refuse(
      'is absolute, and would not work on another machine',
      'make it relative to its root, or use `fromEnv`',
    );
  } else if (path.includes('\\')) {
    refuse(
      'has a backslash, which only Windows reads as a separator',
      'write `/`, which works on every host',
    );
  } else if (posix.normalize(path).split('/')[0] === '..') {
    refuse(
      'climbs out of its root',
      'keep the file under its root, or name another root with `fromEnv`',
    );
  }
}

export function checkText(value: unknown, path: JsonPath, at: Locator, report: Collector): void {
  if (typeof value === 'string' && (value.includes('\0') || !value.isWellFormed())) {
    report.add(
      'invalid-target',
      at(...path),
      'this holds a NUL or a lone surrogate, which no process can be given',
      { help: 'remove it' },
    );
  } else if (typeof value === 'object' && value !== null) {
    for (const [key, child] of Object.entries(value)) checkText(child, [...path, key], at, report);
  }
}
