import type { CodeInfo } from './codes';
import type { Severity } from './diagnostic';

export interface Rule extends CodeInfo {
  /** What the rule needs: only this catalog, any base, or a base that is a git commit. */
  needs: 'nothing' | 'base' | 'commit';
  /** Callers can do something that they could not before. The Markdown report leads with these. */
  grants?: true;
}

function ruleOf(severity: Severity, needs: Rule['needs']) {
  return (meaning: string, fix = 'nothing to do'): Rule => ({ severity, needs, meaning, fix });
}

const required = ruleOf('error', 'nothing');
const error = ruleOf('error', 'base');
const warning = ruleOf('warning', 'base');
const info = ruleOf('info', 'base');
const granting = (rule: Rule): Rule => ({ ...rule, grants: true });
const fromCommit = (rule: Rule): Rule => ({ ...rule, needs: 'commit' });

const SUCCESSOR = 'undo it, or add a new capability and deprecate this one';
const RESTORE = 'restore it, or have the change reviewed and waive it';
const REVIEW = 'check that the summary and the side effects still hold';

/** Every rule of the gate. Waivers name these IDs, so they never change. docs/rules.md is made from here. */
export const RULES = {
  'below-min-lifecycle': required(
    'A capability is below the minimum lifecycle state.',
    'have it reviewed, then run `axf promote`',
  ),
  'missing-owner': required(
    'A capability has no `owner`, and the gate requires one.',
    'add `owner`',
  ),
  'missing-policy': required(
    'A capability lacks a policy that the gate requires for its side effects.',
    'add it to `policies` in the manifest or the mount',
  ),
  'unknown-toolspace': required(
    '`gate.toolspaces` names a toolspace that has no capabilities.',
    'correct the name, or remove the entry',
  ),
  'task-gone': required(
    'The task that a capability was imported from is gone, or has another name.',
    'correct its command and `importedFrom`, or remove the capability',
  ),
  'task-mismatch': required(
    'An imported task requires a value that it is not sent, or a value would land in another parameter.',
    'run `axf import --update`',
  ),
  'task-unreadable': required(
    'The file of an imported task cannot be read, so the import cannot be checked.',
    'correct the file, or remove `importedFrom` to call the task unchecked',
  ),
  'task-unsafe': ruleOf('warning', 'nothing')(
    'An imported task would run, change or ignore the value of an argument, or act on another folder.',
    'run `axf import --update`',
  ),
  'unused-waiver': ruleOf('warning', 'nothing')(
    'A waiver matches no finding.',
    'remove it, or correct its rule or ID',
  ),

  'capability-removed': error(
    'An active capability is gone without having been deprecated.',
    'restore and deprecate it, and remove it in a later change',
  ),
  'capability-demoted': error(
    'An active capability is now a draft or reviewed, so it no longer runs.',
    'keep it active, or deprecate it',
  ),
  'platform-dropped': error('A capability no longer runs on some platform.', RESTORE),
  'path-reassigned': error(
    'A short path now means another ID.',
    'keep the path with its ID through `prefer`, or rename the newcomer',
  ),
  'path-lost': error(
    'A capability has lost its short path to a clash.',
    'list its ID under `prefer` in axf.workspace.json',
  ),
  'argument-removed': error('An argument, or a field inside one, is gone.', SUCCESSOR),
  'argument-required': error(
    'An argument, or a field inside one, is newly required and has no default.',
    'make it optional, or give it a default',
  ),
  'argument-narrowed': error('A type, enum, bound or other limit accepts less.', SUCCESSOR),
  'position-changed': error(
    'Bare words on the command line, or the words after `--`, now mean something else.',
    'keep the order, and add new positions at the end',
  ),
  'default-sent': error(
    'A new argument has a default that sends something, so existing calls do something else.',
    'leave the default out, or choose one that sends nothing',
  ),
  'option-shadowed': error(
    "A new argument takes over one of axf's options, such as `--dry-run`.",
    'give the argument another name, and keep its flag with `argMap`',
  ),
  'out-dir-moved': fromCommit(
    error('`outDir` has moved, so imports of the wrappers fail.', RESTORE),
  ),
  'script-broken': fromCommit(
    error(
      'A script has lost its executable bit, or its `#!` line has gained CRLF or a BOM.',
      'run `git update-index --chmod=+x` on it, or save it with LF and no BOM',
    ),
  ),
  'default-changed': error('A default has another value, or is gone.', SUCCESSOR),
  'output-mode-lost': error('An output mode is gone.', SUCCESSOR),
  'output-field-lost': error('A required output field is gone or optional.', SUCCESSOR),
  'output-widened': error('The output may hold values that its schema ruled out.', SUCCESSOR),
  'side-effects-raised': granting(error('The side effects are higher.', SUCCESSOR)),
  'service-changed': error(
    'It has become a service, or has stopped being one, so its callers wait for something else.',
    SUCCESSOR,
  ),
  'policy-added': error('A new policy may refuse calls that worked.', SUCCESSOR),

  'policy-removed': granting(error('A policy no longer guards the capability.', RESTORE)),
  'side-effects-lowered': granting(
    error(
      'The side effects are lower, so the capability passes ceilings that held it back.',
      RESTORE,
    ),
  ),
  'writes-widened': granting(error('A confined capability may write another folder.', RESTORE)),
  'writes-dropped': granting(error('`writes` is gone, and no longer confines it.', RESTORE)),
  'sandbox-weakened': granting(
    error('It now has `"sandbox": false`, or the workspace has lost `sandbox.always`.', RESTORE),
  ),
  'fixed-changed': granting(error("A mount's `fixed` value is different or gone.", RESTORE)),
  'secret-unmarked': error('A value is no longer `writeOnly`, so axf would print it.', RESTORE),
  'path-unconfined': granting(
    error('A value is no longer held to the `workspace-path` format.', RESTORE),
  ),
  'pattern-loosened': granting(
    error('A value that a task pastes into a shell may now hold more characters.', RESTORE),
  ),
  'gate-weakened': fromCommit(error('`gate` requires less than it did.', RESTORE)),
  'base-invalid': fromCommit(
    error(
      'The base does not compile, so only its sound files were compared.',
      'compare with a commit that builds, or waive this in the change that repairs it',
    ),
  ),

  'arrives-active': granting(
    warning(
      'A new capability can be run at once: it is already active or deprecated.',
      'review it now, or add it as a draft',
    ),
  ),
  'changed-since-review': granting(
    warning(
      'A reviewed capability is released with another command, level or set of arguments.',
      'review it again',
    ),
  ),
  'reader-loosened': granting(
    warning(
      'A `none` or `read` capability has lost a `pattern` or a format, or now takes undeclared arguments.',
      'check that no value can make it do more than read',
    ),
  ),
  'target-changed': warning('The command, file, handler or fixed words changed.', REVIEW),
  'steps-changed': warning('Its steps, needs, `finally` or `unless` changed.', REVIEW),
  'skipping-changed': warning(
    'Its `inputs` or `outputs` are new or have changed, so other calls are skipped.',
    'check that `inputs` name all that it reads',
  ),
  'readiness-changed': warning(
    'A service shows in another way, or within another time, that it is ready.',
    'check that it still does',
  ),
  'background-changed': warning(
    '`background` is new or gone.',
    'check that callers over MCP expect a job, or that it ends within their timeout',
  ),
  'launcher-changed': warning('The launcher changed.', REVIEW),
  'cwd-changed': warning('The working directory changed.', REVIEW),
  'env-changed': warning(
    '`env`, `passEnv`, an env file or the variable behind a default changed.',
    REVIEW,
  ),
  'arg-map-changed': warning(
    'An argument reaches the child in another way, or a new one goes unchecked or into the environment.',
    'check what the child now receives with `axf run --dry-run`',
  ),
  'script-changed': fromCommit(
    warning(
      'A file that the command, its tasks or its scripts name or import has changed.',
      REVIEW,
    ),
  ),
  'task-changed': fromCommit(
    warning(
      "A task that it may run, or a part of that task's file that bears on every task, has changed.",
      REVIEW,
    ),
  ),
  'default-added': warning(
    'Calls that leave an optional argument out now send a value.',
    'check that it is what the program did without one',
  ),
  'field-declared': warning(
    'An object that took any field now declares one, and checks its value.',
    'check that no caller sends that field with another meaning',
  ),
  'schema-unclassified': warning(
    'A schema changed in a way that the rules cannot call safe or breaking.',
    'check that it accepts every call, and promises every output, that it did',
  ),
  'output-field-removed': warning(
    'An optional output field is no longer declared.',
    'check that no caller reads it',
  ),
  'output-mode-added': warning(
    'With another output mode, `data` may be of another type.',
    'check the callers that read `data`',
  ),
  'exit-codes-changed': warning(
    'Other exit codes count as success.',
    'check the callers that depend on a failure or a success',
  ),
  'sandbox-tightened': warning(
    'It is confined more often, or may write less.',
    'check that it still works with `axf run --sandbox`',
  ),
  'timeout-shortened': warning('A timeout is new or shorter.', 'check that slow runs still fit'),
  'owner-changed': warning('The owner is another, or is gone.', 'check that both owners agree'),
  'source-not-compared': fromCommit(
    warning(
      'A pack, submodule or linked folder is not in the commit and may have changed.',
      'commit the generated catalog, which is then compared, or review it by hand',
    ),
  ),

  'capability-added': info('A new draft or reviewed capability.'),
  'capability-released': granting(info('A draft or reviewed capability can now be run.')),
  'capability-promoted': info(
    'A draft is now reviewed, or a deprecated capability is active again.',
  ),
  'capability-deprecated': info('An active capability is now deprecated.'),
  'capability-retired': info('A capability that was not active is gone, or was moved back.'),
  'unprotected-change': info('A capability that was a draft or reviewed has changed.'),
  'platform-added': granting(info('A capability now runs on a platform where it did not.')),
  'argument-added': granting(info('A new optional argument, or field inside one.')),
  'argument-widened': granting(info('An argument accepts more, or is no longer required.')),
  'timeout-relaxed': granting(info('A timeout is longer or gone.')),
  'output-refined': info('The output has a new field, or promises more.'),
  'waiver-expired': fromCommit(
    info(
      'A waiver is already in the base, word for word, so it excuses nothing.',
      'remove it; to waive another change, give another reason',
    ),
  ),
  'details-changed': info('A summary, description, label, example or the like changed.'),
  'partial-comparison': info(
    'Says what the base could not show, such as scripts in a catalog file.',
  ),
} satisfies Record<string, Rule>;

export type RuleId = keyof typeof RULES;

/** What a waiver gives as its `capability` for a finding that is about no single one. */
export const WHOLE_GATE = 'gate';

export const WAIVABLE_RULES = (Object.keys(RULES) as RuleId[]).filter(
  (id) => RULES[id].severity !== 'info' && id !== 'unused-waiver' && id !== 'unknown-toolspace',
);
