import { oneLine } from '../../../runtime/base/text';
import { counted, type Paint, SEVERITY_STYLES } from '../../diagnostics/text';
import type { Examination } from './examine';
import type { Symptom } from './symptom';

const MOST_FINDINGS_OF_A_CODE = 5;
const MOST_IDS = 3;

/** Label and value: the roots, the host and the catalog. */
export function overview(examination: Examination): string[][] {
  const { projectRoot, executionRoot, host, catalog, capabilities } = examination;
  const ready = capabilities.filter(({ ok }) => ok).length;
  return [
    ['project root', `${projectRoot.path} (${projectRoot.source})`],
    [
      'execution root',
      executionRoot.path === null
        ? 'unbound, so commands run in the current directory'
        : `${executionRoot.path} (${executionRoot.source})`,
    ],
    ['host', `${host.platform}${host.wsl ? ` (WSL ${host.wsl.version})` : ''}, Node ${host.node}`],
    ['sandbox', host.sandbox ?? 'none'],
    ['catalog', catalog.state],
    ['capabilities', `${ready} of ${capabilities.length} resolve on this host`],
  ].map((row) => row.map(oneLine));
}

/** One row for each capability: whether it resolves, and to what. */
export function capabilityRows({ capabilities }: Examination): string[][] {
  return capabilities.map(({ id, ok, resolvedCommand, targetPath, cwd }) => {
    const files = [...new Set([resolvedCommand, targetPath])].filter((file) => file !== null);
    const what = files.join(' ') || (cwd === null ? 'built in' : 'not found');
    return [ok ? 'ok' : 'fails', id, oneLine(cwd === null ? what : `${what} in ${cwd}`)];
  });
}

/** Unless `showAll` is set, long lists are cut so that one fault cannot hide the others. */
export function formatSymptoms(findings: Symptom[], showAll: boolean, paint: Paint): string {
  const kinds = Map.groupBy(findings, ({ severity, code }) =>
    paint(SEVERITY_STYLES[severity], `${severity}[${code}]`),
  );
  const blocks = [...kinds].flatMap(([label, ofKind]) => {
    const shown = showAll ? ofKind : ofKind.slice(0, MOST_FINDINGS_OF_A_CODE);
    const hidden = ofKind.length - shown.length;
    return [
      ...shown.map((finding) => `${label}: ${formatSymptom(finding, showAll, paint)}`),
      ...(hidden > 0 ? [`${label}: ${hidden} more like these; see \`axf doctor --all\``] : []),
    ];
  });
  return [...blocks, tally(findings)].map((block) => `\n${block}\n`).join('');
}

function formatSymptom(
  { message, fix, capabilities }: Symptom,
  showAll: boolean,
  paint: Paint,
): string {
  const ids = showAll ? capabilities : capabilities.slice(0, MOST_IDS);
  const others = capabilities.length - ids.length;
  const affected = oneLine(`${ids.join(', ')}${others > 0 ? ` and ${others} more` : ''}`);
  return [
    paint('bold', oneLine(message)),
    ...(affected ? [`  affects: ${affected}`] : []),
    `  ${paint('green', 'fix')}: ${oneLine(fix)}`,
  ].join('\n');
}

function tally(findings: Symptom[]): string {
  if (findings.length === 0) return 'No problems found';
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  return `${counted(errors, 'error')}, ${counted(findings.length - errors, 'warning')}`;
}
