import type { Options } from '../command-line/options';
import { checkCatalog } from '../doctor/check-catalog';
import { examine } from '../doctor/examine';
import { examinedHost } from '../doctor/examined-host';
import { capabilityRows, formatFindings, overview } from '../doctor/report';
import { hostOf, type Project } from '../project/find-project';
import { painter, print, printJson, table } from './terminal';

export function runDoctor(project: Project, options: Options): number {
  const catalog = checkCatalog(project.projectRoot);
  const examination = examine(project, catalog, examinedHost(hostOf(project)));
  if (options.has('json')) {
    printJson(examination);
  } else {
    const showAll = options.has('all');
    const rows = showAll ? capabilityRows(examination) : [];
    print(
      table(overview(examination)) +
        (rows.length > 0 ? `\n${table(rows)}` : '') +
        formatFindings(examination.findings, showAll, painter()),
    );
  }
  return examination.ok ? 0 : 1;
}
