import {
  IndentationText,
  NewLineKind,
  Project,
  type StatementStructures,
  type WriterFunction,
} from 'ts-morph';
import { GENERATED_NOTICE } from './comment';

/** Prints a whole file from one structure; adding to a file bit by bit parses it again each time. */
export function printFile(
  name: string,
  statements: (StatementStructures | WriterFunction)[],
): string {
  const project = new Project({
    useInMemoryFileSystem: true,
    skipLoadingLibFiles: true,
    manipulationSettings: {
      indentationText: IndentationText.TwoSpaces,
      newLineKind: NewLineKind.LineFeed,
    },
  });
  return `${GENERATED_NOTICE}\n${project.createSourceFile(name, { statements }).getFullText()}`;
}
