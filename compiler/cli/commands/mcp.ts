import { usageError } from '../../../runtime/base/errors';
import { CEILING_VARIABLE } from '../../../runtime/base/own-variables';
import { shellLine } from '../../../runtime/base/shell-line';
import { didYouMean } from '../../../runtime/base/suggest';
import { joinWords } from '../../../runtime/base/text';
import { lowestCeiling } from '../../../runtime/call/permissions';
import { SIDE_EFFECTS } from '../../../runtime/catalog/capability';
import {
  COMMON_OPTIONS,
  EXECUTION_ROOT_OPTION,
  lastValue,
  type OptionSpecs,
  type Options,
} from '../../catalog/call-syntax/options';
import { CLIENTS } from '../../mcp/install/clients';
import type { ServerSettings } from '../../mcp/server';
import { type Command, projectOf, refuseOperands } from '../command';
import { print, printError, printJson } from '../terminal';

const CLIENT_NAMES = Object.keys(CLIENTS);

/** The options that `install` passes on to the server. */
const SERVER_OPTIONS: OptionSpecs = {
  tools: {
    value: 'MODE',
    choices: ['direct', 'router'],
    help: 'A tool for each capability, or above 40 by default a router',
  },
  toolspace: { value: 'NAME', help: 'Offer only this toolspace; may be repeated' },
  'max-side-effects': {
    value: 'LEVEL',
    choices: SIDE_EFFECTS,
    help: 'Offer nothing above this level',
  },
};

export const mcpCommand: Command = {
  usage: ['mcp [options]', `mcp install ${CLIENT_NAMES.join('|')} [options]`],
  details: "The server speaks on stdin and stdout. `install` adds it to a client's project file.",
  options: {
    ...SERVER_OPTIONS,
    name: { value: 'NAME', help: "With install: the server's name in the file (axf)" },
    ...EXECUTION_ROOT_OPTION,
    ...COMMON_OPTIONS,
  },
  operands: ['install'],
  run({ options, operands: [action, ...rest] }) {
    for (const name of options.get('toolspace') ?? []) {
      if (!/^[a-z\d]+(-[a-z\d]+)*$/.test(name))
        throw usageError('--toolspace takes one name in lower-case kebab, such as `ci-agent`');
    }
    if (action === undefined) return serve(options);
    if (action === 'install') return install(rest, options);
    const hint = didYouMean(action, ['install']) ?? 'see `axf mcp --help`';
    throw usageError(`\`axf mcp\` has no place for \`${action}\``, hint);
  },
};

function serve(options: Options): number {
  for (const name of ['name', 'json'])
    if (options.has(name)) throw usageError(`--${name} is for \`axf mcp install\``);
  const ceilings = [...(options.get('max-side-effects') ?? []), process.env[CEILING_VARIABLE]];
  const settings: ServerSettings = {
    project: projectOf(options),
    tools: lastValue(options, 'tools') as ServerSettings['tools'],
    fence: {
      toolspaces: options.get('toolspace') ?? [],
      ceiling: lowestCeiling(ceilings.filter(Boolean)),
    },
  };
  if (process.stdin.isTTY)
    process.stderr.write(
      'Waiting for an MCP client on stdin. To set one up: axf mcp install --help\n',
    );
  (require('../../mcp/server') as typeof import('../../mcp/server')).serve(settings);
  return 0;
}

function install([client, ...extra]: string[], options: Options): number {
  refuseOperands('mcp', extra);
  if (client === undefined || !CLIENT_NAMES.includes(client)) {
    const hint = client && didYouMean(client, CLIENT_NAMES);
    throw usageError(`\`axf mcp install\` takes ${joinWords(CLIENT_NAMES, 'or')}`, hint);
  }
  if (options.has('execution-root'))
    throw usageError('--execution-root names a folder of this machine, so it is not installed');
  const { installServer } =
    require('../../mcp/install/install') as typeof import('../../mcp/install/install');
  const installed = installServer(projectOf(options).projectRoot, {
    client,
    name: lastValue(options, 'name') ?? 'axf',
    serverOptions: new Map([...options].filter(([name]) => name in SERVER_OPTIONS)),
  });
  const { file, name, change, command, args, note, warning } = installed;
  if (warning) printError(`warning: ${warning}\n`);
  if (options.has('json')) printJson({ ok: true, ...installed });
  else {
    const done = { added: 'Added', updated: 'Updated', unchanged: 'Already there:' }[change];
    print(`${done} \`${name}\` in ${file}\n  ${shellLine([command, ...args])}\n${note}\n`);
  }
  return 0;
}
