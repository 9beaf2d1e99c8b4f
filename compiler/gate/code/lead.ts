// The code behind a capability, which no catalog holds, is followed from one lead to the next.
import type { Reader } from '../../runners/reader';

/** Names and folders count from the project root. */
export type Lead = ShellLead | FileLead | TaskLead;

/** Text that a shell runs, or the words of one command. */
export interface ShellLead {
  kind: 'shell';
  code: string | string[];
  folder: string;
}

export interface FileLead {
  kind: 'file';
  name: string;
  /** Where the command that names it runs. */
  folder: string;
  /** The system starts it by its `#!` line. */
  isProgram?: boolean;
  /** It is known to be code, so it is reported when it cannot be compared. */
  isScript?: boolean;
}

/** The parts of a task file that have a name, or with none those that bear on every task. */
export interface TaskLead {
  kind: 'task';
  runner: Reader['runners'][0];
  folder: string;
  /** From `folder`. Without it, the runner looks for its file. */
  file?: string;
  name?: string;
}

export interface Change {
  rule: 'script-changed' | 'script-broken' | 'task-changed' | 'partial-comparison';
  text: string;
}

export interface Followed {
  changes: Change[];
  leads: Lead[];
}
