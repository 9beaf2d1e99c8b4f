// A capability's `writes` and `sandbox`. Links and other roots are left to each call.
import { posix } from 'node:path';
import { isWithin } from '../../../runtime/base/host';
import type { Capability } from '../../../runtime/catalog/capability';
import { declaredFolders } from '../../../runtime/catalog/capability';
import type { WorkspaceSettings } from '../../../runtime/catalog/layout';
import { isReading } from '../../../runtime/catalog/sandbox-demand';
import { targetOf } from '../../../runtime/catalog/target';
import { ownFolders } from '../../../runtime/plan/sandbox/protected-folders';
import type { Collector } from '../../diagnostics/collector';
import { keyOf } from '../../diagnostics/place';
import type { Declaration } from '../load/declarations';
import type { Member } from './mounts';

type SandboxFields = Pick<Capability, 'writes' | 'sandbox'>;

export function sandboxFields(
  { manifest }: Declaration,
  sideEffects: Capability['sideEffects'],
  { sandbox = {} }: WorkspaceSettings,
): SandboxFields {
  if (manifest.sandbox === false) return { sandbox: false };
  const always = (sandbox.always && isReading(sideEffects)) || undefined;
  const shared = sandbox.writes?.length ? tidied(sandbox.writes) : undefined;
  return {
    writes: manifest.writes && tidied(manifest.writes),
    sandbox: always || shared ? { always, writes: shared } : undefined,
  };
}

/** One spelling for each folder, so that the gate compares folders and not text. */
function tidied(folders: readonly string[]): string[] {
  const tidy = (folder: string): string => {
    const [start = ''] = /^(~?\/)?/.exec(folder) ?? [];
    const rest = posix.join('.', folder.slice(start.length), '.').replace(/\/$/, '');
    // `./~/x` is a folder called ~.
    if (start === '') return /^~(\/|$)/.test(rest) ? `./${rest}` : rest;
    return rest === '.' ? start : start + rest;
  };
  return [...new Set(folders.map(tidy))];
}

export function checkSandboxFields(
  { id, mount, place, definition }: Member,
  capability: Capability,
  workspace: WorkspaceSettings,
  report: Collector,
): void {
  const { sideEffects, policies } = capability;
  const { manifest, at } = definition.declaration;
  if (manifest.sandbox === false && policies.includes('require_sandbox'))
    report.add(
      'invalid-sandbox',
      mount ? place : keyOf(at('sandbox')),
      `\`${id}\` has "sandbox": false, and the policy require_sandbox covers it`,
    );
  if (mount || !manifest.writes) return;
  if (manifest.sandbox === false)
    report.add(
      'invalid-sandbox',
      keyOf(at('sandbox')),
      `\`${id}\` has \`writes\`, which confines it, and "sandbox": false`,
    );
  const output = manifest.sandbox !== false && unwritableOutputOf(capability);
  if (output)
    report.add(
      'unwritable-output',
      keyOf(at('writes')),
      `\`${id}\` may not write its output \`${output}\``,
    );
  for (const [index, written] of isReading(sideEffects) ? manifest.writes.entries() : []) {
    const reason = whyProtected(tidied([written])[0] as string, workspace);
    if (reason)
      report.add(
        'invalid-sandbox',
        at('writes', index),
        `\`${id}\` has side effects \`${sideEffects}\`, so it cannot write \`${written}\`, which ${reason}`,
        { help: 'name a narrower folder, or set "sideEffects": "write"' },
      );
  }
}

/** The fixed start of an output's glob, from the root, where no declared folder overlaps it. */
function unwritableOutputOf(capability: Capability): string | undefined {
  const target = targetOf(capability);
  const folders = declaredFolders(capability);
  // Where a path starts from elsewhere, only a call can tell.
  if (
    target.kind !== 'process' ||
    target.cwd.relativeTo ||
    target.cwd.path.includes('{') ||
    folders.some((one) => /^~?\//.test(one))
  )
    return undefined;
  return capability.flow?.skipping?.outputs
    .filter((glob) => !/^[!{]|node_modules/.test(glob))
    .map((glob) => posix.join(target.cwd.path, glob.replace(/[^/]*[*?[{(].*/, ''), '.'))
    .find((path) => !folders.some((folder) => overlap(folder, path)));
}

function overlap(one: string, other: string): boolean {
  return isWithin(`/${one}`, `/${other}`, posix) || isWithin(`/${other}`, `/${one}`, posix);
}

function whyProtected(folder: string, workspace: WorkspaceSettings): string | undefined {
  if (folder === '.' || folder === '/') return 'is or holds the execution root';
  if (folder === '~/') return 'is the home folder';
  if (folder.toLowerCase().split('/').includes('.git')) return 'overlaps .git';
  if (/^~?\//.test(folder)) return undefined;
  const own = ownFolders(workspace).find((one) => !one.startsWith('..') && overlap(folder, one));
  return own && `overlaps ${own}/, where axf has its own files`;
}
