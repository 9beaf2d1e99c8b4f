// A build follows from what it asks about files. While the answers are the same, so is the build.
import { hashText } from '../../../runtime/base/hash';
import type { FileTree } from '../../../runtime/catalog/sources/file-tree';

/** By each question, as the JSON of a method and its arguments, a digest of the answer. */
export type Answers = Record<string, string>;

const METHODS = ['find', 'read', 'isFile', 'isFolder'] satisfies (keyof FileTree)[];

export function notingTree(tree: FileTree, answers: Answers): FileTree {
  const noting =
    (method: keyof FileTree) =>
    (...args: unknown[]): unknown => {
      const question = JSON.stringify([method, ...args]);
      const earlier = answers[question];
      // No later answer equals that of a read that throws, or of one that changes during the build.
      answers[question] = '';
      const answer = ask(tree, question);
      const digest = digestOf(answer);
      if (digest === (earlier ?? digest)) answers[question] = digest;
      return answer;
    };
  return Object.fromEntries(
    METHODS.map((method) => [method, noting(method)]),
  ) as unknown as FileTree;
}

export function answersAsBefore(tree: FileTree, answers: Answers): boolean {
  try {
    return Object.entries(answers).every(
      ([question, digest]) => digestOf(ask(tree, question)) === digest,
    );
  } catch {
    return false;
  }
}

function ask(tree: FileTree, question: string): unknown {
  const [method, ...args] = JSON.parse(question) as [keyof FileTree, ...unknown[]];
  return Reflect.apply(tree[method], tree, args);
}

function digestOf(answer: unknown): string {
  return answer instanceof Uint8Array
    ? hashText(answer)
    : `=${hashText(`${JSON.stringify(answer)}`)}`;
}
