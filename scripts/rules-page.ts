import { markdownTable } from '../compiler/catalog/docs/markdown';
import { RULES, type Rule, WHOLE_GATE } from '../compiler/diagnostics/rules';

const INTRODUCTION = `# Gate rules

<!-- Made from compiler/diagnostics/rules.ts by \`npm run docs\`. -->

These are the rules that \`axf build\` checks for the [gate](lifecycle.md#the-gate) and for [breaking changes](ci.md).
Each finding names its rule in brackets:

\`\`\`jsonc
// manifests/hello.json
{ "id": "workspace.hello", "summary": "Say hello", "run": "echo hello", "sideEffects": "none" }
\`\`\`

\`\`\`console
$ axf build --min-lifecycle reviewed
error[below-min-lifecycle]: \`workspace.hello\` is draft, and the gate requires reviewed
…
\`\`\`

An error fails the build, and so does a warning with \`--fail-on warning\`. A rule's name is also the finding's \`code\`
in JSON, and the \`rule\` of a [waiver](ci.md#waivers). To waive a finding that is about no single capability, write
\`"capability": "${WHOLE_GATE}"\`. Rules marked † are checked only when \`--against\` names a git ref, not a catalog file.`;

/** The text of docs/rules.md. */
export function rulesPage(): string {
  const section = (title: string, belongs: (rule: Rule) => boolean, hasFixes = true): string => {
    const rows = Object.entries(RULES)
      .filter(([, rule]) => belongs(rule))
      .map(([id, { needs, severity, meaning, fix }]) => [
        `\`${id}\`${needs === 'commit' ? ' †' : ''}`,
        severity,
        meaning,
        fix,
      ]);
    const columns = (row: string[]): string[] => (hasFixes ? row : row.slice(0, -1));
    const header = ['Rule', 'Level', 'Meaning', 'Fix'];
    return `## ${title}\n\n${markdownTable(columns(header), rows.map(columns))}`;
  };
  const compared = (level: Rule['severity']) => (rule: Rule) =>
    rule.needs !== 'nothing' && rule.severity === level;
  return `${[
    INTRODUCTION,
    section('In every build', ({ needs }) => needs === 'nothing'),
    section('With `--against`: breaks callers, or loosens what was reviewed', compared('error')),
    section('With `--against`: for the reviewer', compared('warning')),
    section('With `--against`: for information', compared('info'), false),
  ].join('\n\n')}\n`;
}
