import { isDeepStrictEqual } from 'node:util';
import type { JsonObject } from '../../../runtime/base/api';
import { CapabilityError, messageOf, usageError } from '../../../runtime/base/errors';
import { isObject, own } from '../../../runtime/base/json-value';
import { didYouMean } from '../../../runtime/base/suggest';
import { BuiltProject } from '../../../runtime/catalog/built-project';
import { readExactly, saveFiles } from '../../authoring/edit/save-files';
import { clearAbandonedSaves } from '../../authoring/edit/staging';
import type { Options } from '../../catalog/call-syntax/options';
import { readCatalog } from '../../catalog/read-catalog';
import { CLIENTS, type Client } from './clients';
import type { ConfigSyntax } from './format';
import { JSONC } from './jsonc-format';
import { checkClientTakes, offeredBy } from './offered';
import { type ServerCommand, serverCommand } from './server-command';
import { TOML } from './toml-format';
import { variableFields } from './variables';

export interface InstallRequest {
  client: string;
  name: string;
  serverOptions: Options;
}

export interface Installed extends ServerCommand {
  file: string;
  name: string;
  change: 'added' | 'updated' | 'unchanged';
  note: string;
  warning?: string | undefined;
}

export function installServer(projectRoot: string, request: InstallRequest): Installed {
  const { name, serverOptions } = request;
  if (!/^[a-z\d][\w-]*$/i.test(name)) throw usageError('--name takes letters, digits, `-` and `_`');
  checkToolspaces(projectRoot, serverOptions.get('toolspace') ?? []);
  const client = CLIENTS[request.client] as Client;
  const { file, key } = client;
  clearAbandonedSaves(projectRoot);
  const before = readExactly(projectRoot, file);
  const format = file.endsWith('.toml') ? TOML : JSONC;
  const refuse = (reason: string, hint: string): CapabilityError =>
    new CapabilityError('system_error', `${file} was left as it is: ${reason}`, hint);

  let saved: SavedFile;
  try {
    saved = readSaved(before ?? '', format, key);
  } catch (error) {
    throw refuse(messageOf(error), 'repair it, and run this again');
  }
  const unreadable = format.firstUse?.(saved.text, client.refuses ?? []);
  if (unreadable)
    throw refuse(
      `${request.client} cannot read it, since it has ${unreadable}`,
      'remove that, and run this again',
    );
  const old = own(saved.servers, name) as JsonObject | undefined;
  const earlier = old === undefined ? [] : optionsOf(old);
  if (!earlier) throw refuse(`its server \`${name}\` is not \`axf mcp\``, 'pick another --name');

  const server = serverCommand(projectRoot, client, serverOptions, earlier);
  const offered = offeredBy(projectRoot, server.args);
  checkClientTakes(request.client, client, name, offered);
  const defaults = Object.entries(client.defaults ?? {}).filter(
    ([one]) => old?.[one] === undefined,
  );
  const fields: JsonObject = {
    ...client.fields,
    ...server,
    ...Object.fromEntries(defaults),
    ...variableFields(client, offered.reachable, old ?? {}),
  };
  const changed = Object.entries(fields).filter(
    ([one, value]) => !isDeepStrictEqual(old?.[one], value),
  );
  if (changed.length > 0) {
    const text = format.set(saved.text, key, name, Object.fromEntries(changed));
    const wanted = { ...saved.data, [key]: { ...saved.servers, [name]: { ...old, ...fields } } };
    if (text === undefined || !means(text, format, wanted)) {
      const hint = `give \`${key}.${name}\` these fields yourself: ${JSON.stringify(fields)}`;
      throw refuse('the way it is written cannot be edited without loss', hint);
    }
    saveFiles(projectRoot, [{ name: file, before, after: saved.bom + text }]);
  }
  const needsPath = server.command === 'axf' ? ' It needs axf-compiler installed globally.' : '';
  const change = changed.length === 0 ? 'unchanged' : old ? 'updated' : 'added';
  const doubt = client.mayRefuse && format.firstUse?.(saved.text, client.mayRefuse);
  const warning = doubt && `${request.client} reads ${file} as plain JSON, and it has ${doubt}`;
  return { file, name, change, ...server, note: client.next + needsPath, warning };
}

/** A server with a mistyped toolspace would start, and offer nothing. */
function checkToolspaces(projectRoot: string, toolspaces: readonly string[]): void {
  if (toolspaces.length === 0) return;
  const known = new Set(
    readCatalog(new BuiltProject(projectRoot)).flatMap(({ toolspace }) => toolspace ?? []),
  );
  const unknown = toolspaces.find((name) => !known.has(name));
  if (unknown) throw usageError(`there is no toolspace \`${unknown}\``, didYouMean(unknown, known));
}

interface SavedFile {
  bom: string;
  text: string;
  data: JsonObject;
  servers: JsonObject;
}

function readSaved(whole: string, format: ConfigSyntax, key: string): SavedFile {
  const bom = whole.startsWith('\uFEFF') ? '\uFEFF' : '';
  const text = whole.slice(bom.length);
  const data = format.parse(text);
  if (!isObject(data)) throw new Error('it does not hold an object');
  const servers = data[key] === undefined ? {} : data[key];
  if (!isObject(servers)) throw new Error(`\`${key}\` is not an object`);
  return { bom, text, data, servers };
}

/** The words after `mcp` in an entry that starts axf; undefined for any other server. */
function optionsOf(entry: unknown): string[] | undefined {
  if (!isObject(entry) || !Array.isArray(entry.args)) return undefined;
  const words = [entry.command, ...entry.args].map(String);
  const at = words.indexOf('mcp');
  return at > 0 && words.slice(0, at).some((word) => /\baxf\b/.test(word))
    ? words.slice(at + 1)
    : undefined;
}

/** The edited text holds the new entry, and all else as it was. */
function means(text: string, format: ConfigSyntax, wanted: unknown): boolean {
  try {
    // A clone has plain prototypes, whichever the parser gave.
    return isDeepStrictEqual(structuredClone(format.parse(text)), structuredClone(wanted));
  } catch {
    return false;
  }
}
