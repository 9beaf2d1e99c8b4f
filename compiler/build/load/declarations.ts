import type { Json, JsonObject } from '../../../runtime/base/api';
import { isObject, own } from '../../../runtime/base/json-value';
import { entryIn, kindOf } from '../../../runtime/catalog/declarations';
import type { Collector } from '../../diagnostics/collector';
import {
  type JsonPath,
  keyOf,
  type Locator,
  locator,
  type SourceFile,
} from '../../diagnostics/place';
import { capabilitySchema, REQUIRED_FIELDS } from '../../schemas/capability';
import type { Manifest, ModuleFile, MountFile } from '../../schemas/types';
import type { CompileCache } from '../cache';
import { parseSource } from './parse';
import { howToAdd, validateFile } from './validate';

/** One capability as written, in a manifest of its own or as an entry of a module. */
export interface Declaration {
  /** Without the fields in `unusable`. */
  manifest: Partial<Manifest> & { id: string };
  /** Fields that were reported already. The rest is still checked, so one pass finds everything. */
  unusable: Set<string>;
  source: SourceFile;
  /** Where a field was written, which in a module may be `shared`. */
  at: Locator;
  /** The object that holds this capability's own fields. */
  ownPath: JsonPath;
  /** From `args`, by argument: the variable that gives its default, and the one that carries a secret. */
  defaultFrom?: Record<string, string>;
  secretVariables?: Record<string, string>;
}

export interface DeclaredMount {
  file: MountFile;
  source: SourceFile;
}

export interface FileContents {
  /** The whole file, as it was parsed. */
  value?: JsonObject;
  declarations: Declaration[];
  mount?: DeclaredMount;
  /** Some IDs that it declares are unknown, so a reference to a missing ID may be no mistake. */
  isIncomplete?: boolean;
}

export function readDeclarations(
  source: SourceFile,
  cache: CompileCache,
  report: Collector,
): FileContents {
  const incomplete = { declarations: [], isIncomplete: true };
  const kind = kindOf(source.name);
  const { value, problems } = checkedValue(source, cache, report);
  if (!isObject(value) || problems.some((path) => path.length === 0)) return incomplete;

  if (kind === 'mount') {
    const file = usableMount(value, problems);
    return file
      ? { declarations: [], value, mount: { file, source }, isIncomplete: problems.length > 0 }
      : incomplete;
  }
  if (kind === 'module') {
    if (problems.some((path) => path.length === 1 || path[0] === 'vars')) return incomplete;
    return {
      value,
      declarations: expandModule(value as unknown as ModuleFile, problems, source, report),
    };
  }
  const unusable = new Set(problems.map(([field]) => `${field}`));
  const manifest = without(value, unusable) as Declaration['manifest'];
  const declaration = {
    manifest: { ...manifest, id: manifest.id ?? '' },
    unusable,
    source,
    at: locator(source),
    ownPath: [],
  };
  return { value, declarations: [declaration], isIncomplete: unusable.has('id') };
}

/** A file that has had no problem is not checked again. */
function checkedValue(
  source: SourceFile,
  cache: CompileCache,
  report: Collector,
): { value?: Json; problems: JsonPath[] } {
  const kind = kindOf(source.name);
  let checked: { value?: Json; problems: JsonPath[] } | undefined;
  const check = (): NonNullable<typeof checked> => {
    const value = parseSource(source, report);
    return {
      value,
      problems: value === undefined ? [] : validateFile(kind, value, source, report),
    };
  };
  const clean = cache.keep(`${kind} file`, source.text, () => {
    const reported = report.diagnostics.length;
    checked = check();
    return report.diagnostics.length === reported && JSON.stringify(checked.value);
  });
  return clean ? { value: JSON.parse(clean), problems: [] } : (checked ?? check());
}

function without(fields: object, keys: Set<string>): object {
  return Object.fromEntries(Object.entries(fields).filter(([key]) => !keys.has(key)));
}

function usableMount(value: JsonObject, problems: JsonPath[]): MountFile | undefined {
  if (problems.some(([key]) => key === 'toolspace')) return undefined;
  const broken = (path: JsonPath): boolean => path[0] === 'moduleMounts' && path.length > 1;
  const file = without(
    value,
    new Set(problems.filter((path) => !broken(path)).map(([key]) => `${key}`)),
  ) as MountFile;
  const brokenNames = new Set(problems.filter(broken).map(([, name]) => `${name}`));
  return {
    ...file,
    moduleMounts: without(file.moduleMounts ?? {}, brokenNames) as MountFile['moduleMounts'],
  };
}

function expandModule(
  file: ModuleFile,
  problems: JsonPath[],
  source: SourceFile,
  report: Collector,
): Declaration[] {
  const sharedProblems = problems
    .filter(([key]) => key === 'shared')
    .map(([, field]) => `${field}`);
  const shared = without(file.shared ?? {}, new Set(sharedProblems)) as Partial<Manifest>;
  const entryProblems = new Map<unknown, string[]>();
  for (const [key, name, field] of problems) {
    if (key === 'capabilities')
      entryProblems.set(name, [...(entryProblems.get(name) ?? []), `${field}`]);
  }

  return Object.entries(file.capabilities).flatMap(([name, written]) => {
    if (!isObject(written)) return [];
    const unusable = new Set([...sharedProblems, ...(entryProblems.get(name) ?? [])]);
    const entry = without(written, unusable) as Partial<Manifest>;
    const whole = entryIn(
      { vars: file.vars, shared } as JsonObject,
      entry as JsonObject,
    ) as Partial<Manifest>;
    const merged = { ...whole, id: `${file.module}.${name}` };

    const ownPath = ['capabilities', name];
    const at = entryLocator(locator(source, ...ownPath), locator(source, 'shared'), entry, shared);
    for (const [field, waivers] of Object.entries(REQUIRED_FIELDS)) {
      if ([field, ...waivers].some((key) => own(merged as JsonObject, key) || unusable.has(key)))
        continue;
      const message = `\`${field}\` is required, in \`${name}\` or in \`shared\``;
      report.add('missing-key', at(field), message, { help: howToAdd(field, capabilitySchema) });
      unusable.add(field);
    }
    return {
      manifest: without(merged, unusable) as Declaration['manifest'],
      unusable,
      source,
      at,
      ownPath,
    };
  });
}

function entryLocator(
  inEntry: Locator,
  inShared: Locator,
  entry: Partial<Manifest>,
  shared: Partial<Manifest>,
): Locator {
  return (...path) => {
    const [field = '', key] = path;
    if (field === 'id') return keyOf(inEntry());
    const isMerged = ['executionTarget', 'env', 'vars'].includes(`${field}`) && key !== undefined;
    const has = (fields: Partial<Manifest>): boolean =>
      isMerged ? key in (own(fields as Record<string, object>, `${field}`) ?? {}) : field in fields;
    if (field === 'vars' && !has(entry) && !has(shared)) return { ...inShared(), path };
    return !has(entry) && has(shared) ? inShared(...path) : inEntry(...path);
  };
}

export function isFlow({ steps, run }: Declaration['manifest']): boolean {
  return steps !== undefined || Array.isArray(run);
}
