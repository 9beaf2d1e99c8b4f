// The baseline of the build benchmark: the same libraries, called once a schema with their defaults.
import { readFileSync } from 'node:fs';
import Ajv from 'ajv';
import standaloneCode from 'ajv/dist/standalone/index.js';
import { compile } from 'json-schema-to-typescript';
import { Project } from 'ts-morph';

const schemas = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const ajv = new Ajv({ code: { source: true } });
const project = new Project({ useInMemoryFileSystem: true });
for (const [index, schema] of schemas.entries()) {
  standaloneCode(ajv, ajv.compile(schema));
  await compile(schema, `Args${index}`);
  project
    .createSourceFile(`call${index}.ts`)
    .addFunction({ name: `call${index}`, isExported: true });
}
