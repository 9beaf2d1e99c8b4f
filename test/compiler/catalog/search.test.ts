import { withServer } from '../../support/mcp';
import { argsSchema, assert, built, manifest, manifests, test } from '../../support/rig';

const SUMMARIES = {
  test: 'Run everything that CI would',
  'check.test-unit': 'Run the unit tests, test by test',
  'check.types': 'Type-check with tsc',
  'db.migrate': 'Apply pending migrations',
  'web.build': 'Bundle the client',
  'cache.clear': 'Empty the cache',
  routes: 'Calls listHTTPRoutes',
  menu: 'Préparer le café',
  backup: '备份数据文件',
  report: 'Собрать отчёт',
  constructor: 'Scaffold a class',
};
const FIRST_RESULTS = {
  'Could you please run the unit tests?': 'check.test-unit',
  test: 'test',
  'workspace.test': 'test',
  migrating: 'db.migrate',
  'the database': 'db.migrate',
  migr: 'db.migrate',
  typecheck: 'check.types',
  biuld: 'web.build',
  'compile it': 'web.build',
  http: 'routes',
  CAFE: 'menu',
  数据: 'backup',
  отчет: 'report',
  constructor: 'constructor',
  region: 'deploy',
  'staging 2': 'deploy',
  zebra: undefined,
  'the of ?!': undefined,
  '': undefined,
};

test('search finds by stems, short forms, slips, arguments and other scripts', async () => {
  const project = await built(
    manifests(
      ...Object.entries(SUMMARIES).map(([name, summary]) =>
        manifest(`workspace.${name}`, { summary }),
      ),
      manifest('workspace.deploy', {
        argsSchema: argsSchema({ to: { enum: ['staging', 'live'], description: 'Which region' } }),
      }),
    ),
  );
  await withServer(project, { args: ['--tools', 'router'] }, async ({ call }) => {
    const found = {};
    for (const query of Object.keys(FIRST_RESULTS))
      found[query] = /^workspace\.(.*?)\(/.exec((await call('search', { query })).text)?.[1];
    assert.deepEqual(found, FIRST_RESULTS);
  });
});
