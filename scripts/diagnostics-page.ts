import { markdownTable } from '../compiler/catalog/docs/markdown';
import { CODES } from '../compiler/diagnostics/codes';
import type { ErrorCode } from '../runtime/base/api';

const ERROR_CODES: Record<ErrorCode, string> = {
  unknown_capability: 'No capability has that path or ID.',
  ambiguous_path: 'Several IDs want that short path. Use a full ID, or `prefer`.',
  missing_catalog: 'The catalog is absent or damaged. Run `axf build`.',
  stale_catalog:
    'Its declarations have changed since the build, or the catalog has another format version. Run `axf build`.',
  project_not_found:
    'The given project root is no directory, or bundled wrappers were not given one.',
  invalid_usage: 'A command or option of axf itself, or an option of a wrapper, is wrong.',
  invalid_args: "The arguments do not fit the capability's schema or command line.",
  unsafe_argument:
    'A value could not reach the child exactly, or a path is ambiguous, protected or outside the execution root.',
  invalid_env_file: 'An env file cannot be read, is not UTF-8, or is over 1 MiB.',
  unsupported_platform: 'The manifest says that it does not run on this platform.',
  lifecycle_denied: 'The capability is a draft, or only reviewed.',
  policy_denied: 'A policy, the ceiling on side effects or the call around it refuses it.',
  sandbox_unavailable: 'The call has to be confined, and this host has no sandbox.',
  confirmation_required: 'It needs confirmation, and there is nobody to ask.',
  confirmation_declined: 'The person who was asked said no.',
  command_not_found: 'The command or launcher is not on PATH.',
  target_not_found:
    'The target file or handler module does not exist, or its root variable is not set.',
  cwd_not_found: 'The working directory does not exist.',
  launch_failed: 'The file exists but cannot start, or a folder in `writes` cannot be made.',
  port_in_use: 'Something already listens on the port of a service.',
  command_failed:
    'The child exited with a code that is not a success, or was killed. For a service, any exit before it is ready or while it is needed.',
  handler_failed: 'The handler threw, or could not be imported.',
  timed_out: 'The time limit passed.',
  aborted: 'The call was cancelled, or axf got a signal.',
  too_many_jobs: 'The MCP server already runs as many jobs as it may.',
  unknown_job: 'The MCP server has no such job, or keeps it no longer.',
  output_too_large: 'The captured output passed its limit.',
  invalid_output:
    'The output is not UTF-8, is not JSON that JavaScript can hold exactly, or does not fit `outputSchema`.',
  system_error: 'The operating system refused something, such as a write.',
};

export function diagnosticsPage(): string {
  const diagnostics = Object.entries(CODES).map(([code, { severity, meaning }]) => [
    `\`${code}\``,
    severity,
    meaning,
  ]);
  const errors = Object.entries(ERROR_CODES).map(([code, meaning]) => [`\`${code}\``, meaning]);
  return `<!-- Made by \`npm run docs\` from compiler/diagnostics/codes.ts and scripts/diagnostics-page.ts. -->

# Diagnostics

Every problem that axf reports has a code, shown in brackets. This page lists the codes of builds and of failed calls.

\`\`\`jsonc
// manifests/hello.json
{ "id": "workspace.hello", "summary": "Say hello", "run": "echo hello", "sideEffects": "none", "onwer": "web" }
\`\`\`

\`\`\`console
$ axf build
error[unknown-key]: \`onwer\` is not a known key
  manifests/hello.json:1:…
  help: did you mean \`owner\`?

1 error; nothing was written
\`\`\`

## Build diagnostics

Each diagnostic shows where the problem is and how to fix it. A build with one of these errors writes nothing. The
gate's findings are listed in [Rules](rules.md).

${markdownTable(['Code', 'Severity', 'Meaning'], diagnostics)}

## Error codes

A failed call has one of these as its \`code\`, whether it came from the command line, a wrapper or MCP.

${markdownTable(['Code', 'Meaning'], errors)}
`;
}
