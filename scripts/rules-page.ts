// Writes docs/rules.md from the gate's table of rules. `npm run format` then pads its tables.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { rulesPage } from '../compiler/gate/rules-page';

writeFileSync(join(__dirname, '../docs/rules.md'), rulesPage());
