import { moveCommand } from './move-command';

export const demoteCommand = moveCommand(
  'demote',
  'One step back along deprecated, active, reviewed, draft. Quote a glob.',
);
