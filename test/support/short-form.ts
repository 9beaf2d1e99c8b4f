// Modules in the short form, and a program for them to run that says what it got.
import { built } from './rig';

/** `say.js WORDS` prints its words as JSON. `log.js NAME [exit code]` adds its name to log.txt. */
export const TOOLS = {
  'say.js': 'console.log(JSON.stringify(process.argv.slice(2)))',
  'log.js': `const [name, code] = process.argv.slice(2);
    require('fs').appendFileSync('log.txt', name + '\\n');
    console.log(name);
    process.exitCode = Number(code ?? 0);`,
};

/** Each is active, and `read` unless it says otherwise or is a flow. */
export function moduleOf(capabilities, fields = {}) {
  const filled = Object.entries(capabilities).map(([name, one]) => [
    name,
    { summary: `Summary of ${name}`, ...(!one.steps && { sideEffects: 'read' }), ...one },
  ]);
  return {
    'manifests/all.module.json': {
      module: 'workspace',
      shared: { lifecycleState: 'active' },
      ...fields,
      capabilities: Object.fromEntries(filled),
    },
  };
}

export function builtModule(capabilities, fields = {}, files = {}) {
  return built({ ...TOOLS, ...moduleOf(capabilities, fields), ...files });
}

export const logs = (name, fields = {}) => ({ run: `node log.js ${name}`, ...fields });

/** The names in log.txt, which is then removed. */
export function takeLog(project) {
  const names = project.has('log.txt') ? project.read('log.txt').trim().split('\n') : [];
  project.write({ 'log.txt': null });
  return names;
}

export function statuses({ steps }) {
  return steps.map(({ id, status }) => `${id.replace('workspace.', '')} ${status}`);
}
