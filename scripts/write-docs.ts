// Writes the reference pages that are made from tables.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { diagnosticsPage } from './diagnostics-page';
import { rulesPage } from './rules-page';

writeFileSync(join(__dirname, '../docs/rules.md'), rulesPage());
writeFileSync(join(__dirname, '../docs/diagnostics.md'), diagnosticsPage());
