import { SIDE_EFFECTS } from '../../../runtime/catalog/capability';
import { COMMON_OPTIONS, EXECUTION_ROOT_OPTION, type OptionSpecs } from './options';

export const RUN_OPTIONS: OptionSpecs = {
  args: { value: 'JSON', help: 'All the arguments as one object; - reads standard input' },
  'dry-run': { help: 'Check the call and show what would start' },
  timeout: { value: 'MS', help: 'End the run after this long' },
  'max-side-effects': {
    value: 'LEVEL',
    choices: SIDE_EFFECTS,
    help: 'Refuse anything above this, here and in children',
  },
  sandbox: {
    yields: true,
    help: 'Let a none or read capability write only what it declares',
  },
  'max-output-bytes': { value: 'N', help: 'The most output that --json captures (64 MiB)' },
  jobs: {
    value: 'N',
    beforePath: true,
    help: 'How many steps may run at once (one for each core)',
  },
  'keep-going': { beforePath: true, help: 'After a failure, let the steps beside it finish' },
  rerun: { beforePath: true, help: 'Run even what `inputs` show to be up to date' },
  yes: { short: 'y', grants: true, help: 'Approve a capability that needs confirmation' },
  'any-lifecycle': { grants: true, help: 'Run a draft or reviewed capability' },
  ...EXECUTION_ROOT_OPTION,
  ...COMMON_OPTIONS,
};
