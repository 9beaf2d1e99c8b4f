import { printable } from '../../../runtime/base/text';

/** Users' text for a doc comment, where it can neither end the comment nor become a tag. */
export function commentText(text: string): string {
  return printable(text.trim().replace(/\r\n?/g, '\n').toWellFormed())
    .replaceAll('*/', '*\\/')
    .replace(/(^|[\s{*])@/g, '$1\\@');
}
