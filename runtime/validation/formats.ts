// The values of `format` that are checked: those of ajv-formats, corrected where it departs from
// their standards. Loaded only for a validator that asks for one.
import type { Format } from 'ajv';
import { fullFormats } from 'ajv-formats/dist/formats';

const {
  hostname,
  ipv4,
  ipv6,
  'json-pointer': pointer,
} = fullFormats as Record<'hostname' | 'ipv4' | 'ipv6' | 'json-pointer', RegExp>;
const { validate: isDate } = fullFormats.date as { validate(text: string): boolean };
const isLooseRegExp = fullFormats.regex as (text: string) => boolean;

/** RFC 3339 needs a zone, with its minutes after a colon. ISO 8601 needs neither. */
const RFC_TIME = /^(\d\d):(\d\d):(\d\d)(?:\.\d+)?(?:z|([+-])(\d\d):(\d\d))$/i;
const ISO_TIME = /^(\d\d):(\d\d):(\d\d)(?:\.\d+)?(?:z|([+-])(\d\d)(?::?(\d\d))?)?$/i;
const MINUTES_A_DAY = 24 * 60;

function isTime(text: string, syntax: RegExp): boolean {
  const match = syntax.exec(text);
  if (!match) return false;
  const field = (group: number): number => Number(match[group] ?? 0);
  const [hour, minute, second, zoneHour, zoneMinute] = [
    field(1),
    field(2),
    field(3),
    field(5),
    field(6),
  ];
  if (Math.max(hour, zoneHour) > 23 || Math.max(minute, zoneMinute) > 59) return false;
  const offset = (match[4] === '-' ? -1 : 1) * (zoneHour * 60 + zoneMinute);
  const isLastMinuteInUtc = (hour * 60 + minute - offset + 1) % MINUTES_A_DAY === 0;
  return second < 60 || (second === 60 && isLastMinuteInUtc);
}

function isDateTime(text: string, separator: RegExp, time: RegExp): boolean {
  return (
    isDate(text.slice(0, 10)) && separator.test(text.charAt(10)) && isTime(text.slice(11), time)
  );
}

/** RFC 5321: dotted words or a quoted string, then a host name or an address in brackets. */
const MAILBOX =
  /^(?:[\w!#$%&'*+/=?^`{|}~-]+(?:\.[\w!#$%&'*+/=?^`{|}~-]+)*|"(?:[ !#-[\]-~]|\\[ -~])*")@(?:\[(IPv6:)?([^\]]+)\]|(.*[^.]))$/i;

function isEmail(text: string): boolean {
  const [, isVersion6, address, host = ''] = MAILBOX.exec(text) ?? [];
  return address === undefined ? hostname.test(host) : (isVersion6 ? ipv6 : ipv4).test(address);
}

/** RFC 3986, appendix B. */
const URI_PARTS = /^(?:([^:/?#]*):)?(?:\/\/([^/?#]*))?([^#]*)(?:#(.*))?$/s;
const SCHEME = /^[a-z][a-z\d+.-]*$/i;
const AUTHORITY = /^(?:[\w.~!$&'()*+,;=%:-]*@)?(?:\[([^\]]*)\]|[\w.~!$&'()*+,;=%-]*)(?::\d*)?$/;
const FUTURE_ADDRESS = /^v[\da-f]+\.[\w.~!$&'()*+,;=:-]+$/i;
/** A path with its query, or a fragment. */
const URI_TEXT = /^[\w.~!$&'()*+,;=%:@/?-]*$/;
const BAD_ESCAPE = /%(?![\da-f]{2})/i;

function isUriReference(text: string, needsScheme = false): boolean {
  const [, scheme, authority = '', path = '', fragment = ''] = URI_PARTS.exec(text) ?? [];
  const [isAuthority, address] = AUTHORITY.exec(authority) ?? [];
  return (
    (scheme === undefined ? !needsScheme : SCHEME.test(scheme)) &&
    isAuthority !== undefined &&
    (address === undefined || ipv6.test(address) || FUTURE_ADDRESS.test(address)) &&
    URI_TEXT.test(path + fragment) &&
    !BAD_ESCAPE.test(text)
  );
}

/** `URL` repairs spaces, backslashes and missing slashes; the program that gets the text may not. */
function isWebAddress(text: string): boolean {
  return /^(?:https?|ftp):\/\/(?!\/)[^\s\\\p{Cc}]+$/iu.test(text) && URL.canParse(text);
}

/** RFC 6570: an operator, then variables with their modifiers. */
const EXPRESSION =
  /\{[+#./;?&=,!@|]?(?:[\w%]+(?:\.[\w%]+)*(?::[1-9]\d{0,3}|\*)?(?:,(?!\})|(?=\})))+\}/g;

function isUriTemplate(text: string): boolean {
  return !BAD_ESCAPE.test(text) && !/[\p{Cc} "<>\\^`{|}]/u.test(text.replace(EXPRESSION, ''));
}

function isPointerFragment(text: string): boolean {
  const fragment = text.slice(1);
  return (
    text.startsWith('#') &&
    URI_TEXT.test(fragment) &&
    holds(() => pointer.test(decodeURIComponent(fragment)))
  );
}

function holds(check: () => unknown): boolean {
  try {
    return Boolean(check());
  } catch {
    return false;
  }
}

export const formats: Record<string, Format> = {
  ...fullFormats,
  time: { validate: (text: string) => isTime(text, RFC_TIME) },
  'iso-time': { validate: (text: string) => isTime(text, ISO_TIME) },
  'date-time': { validate: (text: string) => isDateTime(text, /t/i, RFC_TIME) },
  'iso-date-time': { validate: (text: string) => isDateTime(text, /[t ]/i, ISO_TIME) },
  email: isEmail,
  uri: (text) => isUriReference(text, true),
  'uri-reference': (text) => isUriReference(text),
  'uri-template': isUriTemplate,
  url: isWebAddress,
  uuid: /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i,
  'json-pointer-uri-fragment': isPointerFragment,
  'relative-json-pointer': /^(?:0|[1-9]\d*)(?:[+-][1-9]\d*)?(?:#|(?:\/(?:[^~/]|~[01])*)*)$/,
  regex: (text) => holds(() => new RegExp(text, 'u')) || isLooseRegExp(text),
  byte: (text) => text.length % 4 === 0 && /^[A-Za-z\d+/]*={0,2}$/.test(text),
  int64: {
    type: 'number',
    validate: (value: number) => Number.isInteger(value) && value >= -(2 ** 63) && value < 2 ** 63,
  },
  float: { type: 'number', validate: (value: number) => Number.isFinite(Math.fround(value)) },
};
