import type { Host } from '../base/host';
import type { Capability } from '../catalog/capability';

type Where = Pick<Host, 'executionRoot' | 'cwd' | 'platform'>;

/** What `{root}` and `{exe}` stand for. */
export function hostVars(host: Where): Record<'root' | 'exe', string> {
  return { root: host.executionRoot ?? host.cwd, exe: host.platform === 'win32' ? '.exe' : '' };
}

/** A capability with `{root}` and `{exe}` put into its target, where `{{` stands for a brace. */
export function withHostVars(capability: Capability, host: Where): Capability {
  const { usesHostVars, ...target } = capability.executionTarget;
  if (!usesHostVars) return capability;
  const { root, exe } = hostVars(host);
  const values: Record<string, string> = { '{{': '{', '{root}': root, '{exe}': exe };
  const fill = (_key: string, value: unknown): unknown =>
    typeof value === 'string'
      ? value.replace(/\{(\{|root\}|exe\})/g, (found) => values[found] as string)
      : value;
  return { ...capability, executionTarget: JSON.parse(JSON.stringify(target), fill) };
}
