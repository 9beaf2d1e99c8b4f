import type { Options } from '../../catalog/call-syntax/options';
import { COMMON_OPTIONS, EXECUTION_ROOT_OPTION } from '../../catalog/call-syntax/options';
import type { Project } from '../../catalog/find-project';
import { hostOf } from '../../catalog/find-project';
import { type Command, projectOf, refuseOperands } from '../command';
import { checkCatalog } from '../doctor/check-catalog';
import { examine } from '../doctor/examine';
import { examinedHost } from '../doctor/examined-host';
import { capabilityRows, formatSymptoms, overview } from '../doctor/text';
import { painter, print, printJson, table } from '../terminal';

export const doctorCommand: Command = {
  usage: ['doctor [options]'],
  details: 'It starts no capability. Errors exit 1; warnings alone exit 0.',
  options: {
    all: { help: 'List every capability and every finding' },
    ...EXECUTION_ROOT_OPTION,
    ...COMMON_OPTIONS,
  },
  run({ options, operands }) {
    refuseOperands('doctor', operands);
    return runDoctor(projectOf(options), options);
  },
};

function runDoctor(project: Project, options: Options): number {
  const catalog = checkCatalog(project.built);
  const examination = examine(project, catalog, examinedHost(hostOf(project)));
  if (options.has('json')) {
    printJson(examination);
  } else {
    const showAll = options.has('all');
    const rows = showAll ? capabilityRows(examination) : [];
    print(
      table(overview(examination)) +
        (rows.length > 0 ? `\n${table(rows)}` : '') +
        formatSymptoms(examination.findings, showAll, painter()),
    );
  }
  return examination.ok ? 0 : 1;
}
