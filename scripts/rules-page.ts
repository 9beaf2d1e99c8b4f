import { markdownTable } from '../compiler/catalog/docs/markdown';
import { RULES, type Rule, WHOLE_GATE } from '../compiler/diagnostics/rules';

const INTRODUCTION = `# Gate rules

<!-- Made from compiler/rules.ts by \`npm run docs\`. -->

Each ID is the \`code\` of a finding of \`axf build\`, and the \`rule\` of a [waiver](ci.md#waivers).
Errors fail the build; warnings do with \`--fail-on warning\`. A finding about no single capability is
waived with \`"capability": "${WHOLE_GATE}"\`. Rules marked † need a git ref, not a catalog file.`;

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
