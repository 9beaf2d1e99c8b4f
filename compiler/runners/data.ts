// The other runners' files hold whatever their authors wrote, so nothing here assumes a shape.
import { parse as parseToml, TomlError } from 'smol-toml';
import { parse as parseYaml } from 'yaml';
import type { Json, JsonObject } from '../../runtime/base/api';
import { messageOf } from '../../runtime/base/errors';
import { isObject } from '../../runtime/base/json-value';
import { parseSource } from '../build/load/parse';
import { Collector } from '../diagnostics/collector';
import { UnreadableFile } from './reader';

export function objectOf(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function listOf(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : value === undefined || value === null ? [] : [value];
}

export function textOf(value: Json | undefined): string | undefined {
  return typeof value === 'string' && value.trim() !== '' ? value : undefined;
}

export function textsOf(value: Json | undefined): string[] {
  return listOf(value).filter((item) => typeof item === 'string');
}

/** Every string in a value, at any depth. */
export function allTexts(value: Json | undefined): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(allTexts) : [];
}

export function jsonIn(file: string, text: string): JsonObject {
  const report = new Collector();
  const value = parseSource({ name: file, text }, report);
  const problem = report.diagnostics.at(-1);
  if (value === undefined)
    throw new UnreadableFile(file, `line ${problem?.line}: ${problem?.message}`);
  return mapping(file, value);
}

export function yamlIn(file: string, text: string): JsonObject {
  let value: unknown;
  try {
    // Through JSON, which refuses an anchor that holds itself.
    value = JSON.parse(
      JSON.stringify(parseYaml(text, { merge: true, logLevel: 'error', maxAliasCount: 10_000 })),
    );
  } catch (error) {
    throw new UnreadableFile(file, `it is not valid YAML: ${firstLine(error)}${strayIn(text)}`);
  }
  return mapping(file, value ?? {});
}

export function tomlIn(file: string, text: string): JsonObject {
  try {
    return JSON.parse(JSON.stringify(parseToml(text)));
  } catch (error) {
    const where = error instanceof TomlError ? `line ${error.line}: ` : '';
    throw new UnreadableFile(file, `${where}${firstLine(error)}${strayIn(text)}`);
  }
}

function mapping(file: string, value: unknown): JsonObject {
  if (isObject(value)) return value;
  throw new UnreadableFile(file, 'it must hold keys and values');
}

function firstLine(error: unknown): string {
  return messageOf(error).replace(/:?\n.*/s, '');
}

/** What a word processor or a web page leaves behind, which no parser's message names. */
function strayIn(text: string): string {
  const index = text.split('\n').findIndex((line) => /[\u00a0\u200b\u2018-\u201f]/.test(line));
  return index === -1 ? '' : `; line ${index + 1} has a non-breaking space or a smart quote`;
}
