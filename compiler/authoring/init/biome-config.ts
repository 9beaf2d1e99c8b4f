// Biome has no ignore file. Version 1 reads `files.ignore`; version 2, negations in `files.includes`.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { type ParseError, parse } from 'jsonc-parser';
import { readText } from '../../../runtime/base/disk';
import { plainText } from '../../../runtime/base/fingerprint';
import { isObject } from '../../../runtime/base/json-value';
import { appendJsonItems, editJson } from '../edit/json-edits';
import { installedPackage } from './installed-package';
import { escapeGlob, isNamedBy, type OutputPath } from './output-paths';

const PACKAGE = '@biomejs/biome';
const CONFIG_NAMES = ['biome.json', 'biome.jsonc', '.biome.json', '.biome.jsonc'];

/** The fields that are read here, of Biome's settings and of a package.json. */
interface Fields {
  $schema?: string;
  extends?: string | string[];
  files?: { ignore?: unknown; include?: unknown; includes?: unknown };
  organizeImports?: unknown;
  version?: string;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
}

/** The file that holds Biome's settings, or would. Undefined in a project without Biome. */
export function biomeConfigName(projectRoot: string): string | undefined {
  const isUsed = declaredRange(projectRoot) !== undefined || configAbove(projectRoot) !== undefined;
  return configIn(projectRoot) ?? (isUsed ? CONFIG_NAMES[0] : undefined);
}

/** Throws the reason, in words, when no edit is sure to leave the other files as they were. */
export function withBiomeIgnores(projectRoot: string, paths: OutputPath[], saved?: string): string {
  if (saved === undefined && configAbove(projectRoot) !== undefined)
    throw new Error("Biome's settings are in a folder above the project");
  const text = saved ?? '{}\n';
  const config = fieldsOf(text);
  if (!config) throw new Error('it does not hold a JSON object');
  const { files = {} } = config;
  const version = versionOf(projectRoot, config);
  const key = version.major === 1 ? 'ignore' : 'includes';
  if (!isObject(files) || (key in files && !Array.isArray(files[key])))
    throw new Error(`\`files.${key}\` is not a list`);
  const listed = files[key] as unknown[] | undefined;

  const exclusions = (listed ?? []).flatMap((one) =>
    key === 'ignore' ? `${one}` : (/^!+(.*)/.exec(`${one}`)?.[1] ?? []),
  );
  const patterns = paths.flatMap(({ path, isFolder }) => {
    // Before 2.2 a folder's bare name does not cover a file given by name; since, `/**` is linted.
    const isOld = version.major === 1 || (version.major === 2 && version.minor < 2);
    const glob = key === 'ignore' ? path.replace(/[*?[\]]/g, '[$&]') : escapeGlob(path);
    if (exclusions.some((one) => isNamedBy(one, glob))) return [];
    return `${key === 'ignore' ? '' : '!'}${glob}${isFolder && isOld ? '/**' : ''}`;
  });
  if (patterns.length === 0) return text;
  if (listed) return appendJsonItems(text, ['files', key], patterns);

  // Negations alone would match nothing, but a `**` would undo those of an inherited list.
  const needsAll = key === 'includes' && !inheritsIncludes(projectRoot, config);
  const set = { [key]: needsAll ? ['**', ...patterns] : patterns };
  return editJson(text, [
    config.files ? { path: ['files'], set } : { path: [], set: { files: set } },
  ]);
}

function versionOf(projectRoot: string, config: Fields): { major: number; minor: number } {
  const installed = installedPackage(projectRoot, PACKAGE);
  const clues = [
    config.files?.ignore || config.files?.include ? '1' : undefined,
    installed && fieldsIn(join(installed, 'package.json'))?.version,
    declaredRange(projectRoot),
    /\/schemas\/([\d.]+)\//.exec(`${config.$schema}`)?.[1],
    config.organizeImports ? '1' : undefined,
  ];
  const [, major = 2, minor = Infinity] =
    clues
      .map((clue) => /^[~^=v]?(\d+)(?:\.(\d+))?/.exec(clue ?? ''))
      // Settings that are written for version 2 stay so, whichever is installed.
      .find((match) => match && !(match[1] === '1' && config.files?.includes)) ?? [];
  return { major: Number(major), minor: Number(minor) };
}

function inheritsIncludes(projectRoot: string, config: Fields): boolean {
  return [config.extends ?? []].flat().some((name) => {
    const base = fieldsIn(basePath(projectRoot, name));
    if (!base) throw new Error(`it extends \`${name}\`, which cannot be read`);
    return base.files?.includes !== undefined;
  });
}

function basePath(projectRoot: string, name: string): string | undefined {
  if (name === '//') return configAbove(projectRoot);
  try {
    return createRequire(join(projectRoot, 'package.json')).resolve(name);
  } catch {
    return resolve(projectRoot, name);
  }
}

function declaredRange(projectRoot: string): string | undefined {
  const { dependencies, devDependencies } = fieldsIn(join(projectRoot, 'package.json')) ?? {};
  return devDependencies?.[PACKAGE] ?? dependencies?.[PACKAGE];
}

function configIn(folder: string): string | undefined {
  return CONFIG_NAMES.find((name) => existsSync(join(folder, name)));
}

function configAbove(folder: string): string | undefined {
  const parent = dirname(folder);
  if (parent === folder) return undefined;
  const name = configIn(parent);
  return name === undefined ? configAbove(parent) : join(parent, name);
}

function fieldsIn(path: string | undefined): Fields | undefined {
  return path === undefined ? undefined : fieldsOf(readText(path) ?? '');
}

function fieldsOf(text: string): Fields | undefined {
  const errors: ParseError[] = [];
  const value: unknown = parse(plainText(text), errors, { allowTrailingComma: true });
  return errors.length === 0 && isObject(value) ? value : undefined;
}
