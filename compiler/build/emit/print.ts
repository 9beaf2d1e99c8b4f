import { printStructure, type Structures } from 'ts-morph';
import { GENERATED_NOTICE } from '../../../runtime/catalog/layout';

/** Printing alone: a ts-morph source file would parse all of it again. */
export function printOne(structure: Structures): string {
  return printStructure(structure, { indentNumberOfSpaces: 2 }).trimEnd();
}

/** A statement that is text has been printed already. */
export function printFile(statements: (Structures | string)[]): string {
  const texts = statements.map((statement) =>
    typeof statement === 'string' ? statement : printOne(statement),
  );
  return `${[GENERATED_NOTICE, ...texts].join('\n')}\n`;
}
