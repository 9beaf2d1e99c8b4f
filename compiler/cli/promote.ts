import { moveCommand } from './move-command';

export const promoteCommand = moveCommand(
  'promote',
  'One step along draft, reviewed, active; with --reason, on to deprecated. Quote a glob.',
);
