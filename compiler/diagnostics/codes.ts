import type { Severity } from './diagnostic';

export interface CodeInfo {
  severity: Severity;
  meaning: string;
  /** Shown when a diagnostic has no more exact fix. */
  fix: string;
}

const error = (meaning: string, fix: string): CodeInfo => ({ severity: 'error', meaning, fix });

const warning = (meaning: string, fix: string): CodeInfo => ({ severity: 'warning', meaning, fix });

/** Every problem that compiling can report. docs/diagnostics.md is made from this table. */
export const CODES = {
  'unreadable-file': error(
    'A source file or folder cannot be read.',
    'check that it exists and that you may read it',
  ),
  'bad-encoding': error('A source file is not UTF-8.', 'save it as UTF-8'),
  'invalid-json': error(
    'A source file is empty or is not JSON.',
    'correct the JSON; comments and trailing commas are allowed',
  ),
  'duplicate-key': error('An object has the same key twice.', 'remove one of the two'),
  'limit-exceeded': error(
    'A file is over 1 MiB or 64 levels deep, a flow is over 10,000 steps or 32 levels deep, or there are over 50,000 capabilities.',
    'split or simplify it',
  ),
  'inexact-number': error(
    'A number would be rounded in a default, an enum or a constant.',
    'write it as a string',
  ),
  'unknown-key': error(
    'A key is not part of the format.',
    'remove it, or start its name with `x-`',
  ),
  'missing-key': error('A required key is absent.', 'add it'),
  'invalid-value': error('A value has the wrong type or form.', 'correct the value'),
  'invalid-id': error(
    'An ID is malformed, or disagrees with `scope` or with its pack.',
    'write global.<name>, workspace.<name> or toolspace.<toolspace>.<name> in lower-case kebab parts',
  ),
  'duplicate-id': error('Two IDs are the same, or the same in camelCase.', 'rename one of them'),
  'id-prefix': error('One ID is a dotted prefix of another.', 'add a part to the shorter ID'),
  'ambiguous-path': warning(
    'Two IDs want one short path, so neither gets it.',
    'list one of them under `prefer` in axf.workspace.json',
  ),
  'reserved-path': warning(
    'A short path would start with a scope word, so only the full ID works.',
    'rename the part after the scope',
  ),
  'reserved-name': warning(
    'An ID ends in a name that JavaScript calls by itself, such as `then`, so only `byId` has its wrapper.',
    'rename its last part',
  ),
  'tool-name-clash': error(
    'Two capabilities would have the same MCP tool name.',
    'rename one of them',
  ),
  'invalid-prefer': error(
    '`prefer` names no capability, or both sides of a conflict.',
    'list one existing ID for each conflict',
  ),
  'invalid-target': error(
    'The keys of `executionTarget` do not go together, or a path leaves its root.',
    'give exactly one of `command`, `target` and `handler`',
  ),
  'invalid-args': error(
    'An entry of `args` is malformed.',
    'write "name": "TYPE [= default] [# description]"',
  ),
  'invalid-run': error(
    'A `run` line needs a shell, or could run a value as code.',
    'use `script` for what needs a shell',
  ),
  'invalid-script': error('A `script` could not get its values.', 'read each as "$ARG_NAME"'),
  'invalid-placeholder': error(
    'A var, or a placeholder in `env`, `cwd` or `unless`, cannot be filled in.',
    'name a var there',
  ),
  'invalid-step': error(
    'The keys of a step do not go together.',
    'write a path, or an object with one of `call`, `run`, `script` and `parallel`',
  ),
  'unknown-step': error('A step names no capability.', 'give its short path or ID'),
  'invalid-wiring': error(
    'What a step gives does not fit what its capability takes.',
    'correct the argument',
  ),
  'flow-cycle': error(
    'A capability starts itself, through its steps or needs.',
    'remove one of these steps',
  ),
  'unsafe-flow': error(
    'A capability has a lower level, or a later lifecycle state, than one that it starts.',
    'raise its level, or promote the other',
  ),
  'unused-argument': warning(
    'No step of a flow uses one of its arguments.',
    'pass it to a step, or remove it',
  ),
  'unknown-handler': error(
    'No built-in handler has that name, or the module has no such export.',
    'name a function that the module exports',
  ),
  'missing-target': warning(
    'A target file or handler module does not exist yet.',
    'correct the path, or build the file before running',
  ),
  'unknown-side-effects': error(
    'Only a draft may have `sideEffects: "unknown"`.',
    'say none, read, write or destructive',
  ),
  'invalid-schema': error('A JSON Schema is malformed, or accepts nothing.', 'correct the schema'),
  'unsupported-schema': error(
    'A JSON Schema uses something that axf cannot enforce correctly.',
    'say it with other keywords',
  ),
  'ignored-keyword': warning(
    'A schema keyword looks mistyped or is of another dialect, and checks nothing.',
    'correct it, or start its name with `x-`',
  ),
  'invalid-arg-map': error(
    'An `argMap` entry or an `{ "arg" }` word does not fit its argument.',
    'correct the entry',
  ),
  'arg-conflict': error(
    'Two arguments share a flag, a variable, a position or standard input.',
    'give one of them another `argMap` entry',
  ),
  'unused-arg-map': warning(
    'An `argMap` entry names an argument that nothing can set.',
    'add it to `argsSchema`, give it a default, or remove it',
  ),
  'unknown-default': error(
    'A key of `defaults` or `fixed` is not an argument that is known there.',
    'remove it, or declare the argument',
  ),
  'invalid-default': error(
    'A default or fixed value does not fit the schema.',
    'correct the value',
  ),
  'unsendable-value': warning(
    'A mount or an example gives `false`, `[]` or `{}` to an argument that would send nothing for it.',
    'give the argument that `default` in its manifest, or a `falseFlag`',
  ),
  'secret-default': error(
    'A secret has a default or fixed value, which the catalog would publish.',
    'remove the value, and let the caller or the environment supply it',
  ),
  'secret-in-argv': warning(
    'A secret is sent as a word, where `ps` shows it.',
    'send it with `{ "env": "NAME" }` or `{ "stdin": true }`',
  ),
  'secret-in-example': warning(
    'An example gives a secret a value, which the catalog and --help would show.',
    'write a variable in its place, such as "$TOKEN"',
  ),
  'unknown-policy': error(
    'No policy has that name.',
    'use require_workspace_binding, require_confirmation, require_read_only or require_sandbox',
  ),
  'not-read-only': error(
    '`require_read_only` covers a capability whose side effects are above `read`.',
    'remove the capability from there, or the policy',
  ),
  'invalid-skipping': error(
    '`inputs` are on a destructive capability or a service, or name nothing; or `outputs` have no `inputs`.',
    'remove them, or list what the capability reads in `inputs`',
  ),
  'invalid-service': error(
    'A `service` is not one command, or does not say how it shows that it is ready.',
    'write "readyWhen": { "output": "listening on" } or { "port": 3000 }',
  ),
  'invalid-sandbox': error(
    '`"sandbox": false` meets `writes` or `require_sandbox`, or a reader declares a protected folder.',
    'remove one of the two',
  ),
  'unwritable-output': warning(
    'A capability has `writes`, and an output that lies in none of those folders.',
    'add its folder to `writes`, which counts from the root and not from `cwd`',
  ),
  'unconfined-step': warning(
    'A flow has `writes`, and calls a capability that has none, which may so run unconfined.',
    'give that capability `writes` too',
  ),
  'unknown-source': error(
    'A mount lists a capability that does not exist, or that is itself mounted.',
    'name a declared capability',
  ),
  'duplicate-toolspace': error(
    'Two mount files describe one toolspace.',
    'merge them into one file',
  ),
  'unknown-replacement': error(
    '`replacedBy` names no other capability.',
    'give the full ID of the successor',
  ),
  'invalid-example': error(
    'An example that starts with `axf run` would be refused.',
    'correct the example',
  ),
  'invalid-pack': error(
    'A pack is not installed, has no manifests/ folder, or holds a mount.',
    'install the pack, or correct its name',
  ),
  'foreign-file': error(
    'The build would overwrite a file that axf did not write.',
    'move the file, or set another `outDir` in axf.workspace.json',
  ),
  'write-failed': error(
    'The output cannot be written.',
    'make the folder writable or free some space, then build again',
  ),
  'outdated-output': error(
    '`--check` found a generated file that differs from what the sources give.',
    'run `axf build` and commit the result',
  ),
} satisfies Record<string, CodeInfo>;

export type Code = keyof typeof CODES;
