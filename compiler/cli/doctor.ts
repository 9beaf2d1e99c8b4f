import { COMMON_OPTIONS, EXECUTION_ROOT_OPTION } from '../command-line/options';
import { type Command, projectOf, refuseOperands } from './command';

export const doctorCommand: Command = {
  usage: ['doctor [options]'],
  details: 'It starts nothing. Errors exit 1; warnings alone exit 0.',
  options: {
    all: { help: 'List every capability and every finding' },
    ...EXECUTION_ROOT_OPTION,
    ...COMMON_OPTIONS,
  },
  run({ options, operands }) {
    refuseOperands('doctor', operands);
    const { runDoctor } = require('./doctor-run') as typeof import('./doctor-run');
    return runDoctor(projectOf(options), options);
  },
};
