import { Project } from '../../support/rig';

export async function commit(project) {
  await project.git('add', '-A');
  await project.git('commit', '-q', '--allow-empty', '-m', 'change');
  return project;
}

/** A repository whose one commit holds these files, and no generated/. */
export async function repository(files, ignored = 'generated\nnode_modules\n') {
  const project = new Project({ '.gitignore': ignored, ...files });
  await project.git('init', '-q', '-b', 'main');
  return commit(project);
}

/** The codes of a report, or of one capability in it, sorted. */
export function codes({ diagnostics }, capability?) {
  return diagnostics
    .filter((one) => capability === undefined || one.capability === capability)
    .map(({ code }) => code)
    .sort();
}
