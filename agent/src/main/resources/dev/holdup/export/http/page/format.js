// Numbers, times and names as people read them.
import { html } from './dom.js';

const whole = new Intl.NumberFormat('en');
const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

const KINDS = new Map([
  ['reentrant_lock', 'reentrant lock'],
  ['read_lock', 'read lock'],
  ['write_lock', 'write lock'],
  ['class_init', 'class initialiser'],
  ['carrier', 'carriers'],
]);

/** A kind in words. Most are shown by their label, and so is one from a later release. */
export function kindName(kind) {
  return KINDS.get(kind) ?? kind;
}

/** The words on an arrow from something that is waited for to the threads in the way. */
export function heldBy(kind) {
  return { future: 'run by', thread: 'for', class_init: 'run by', executor: 'run by', carrier: 'pinned by' }[kind] ?? 'held by';
}

export function count(value) {
  if (Number.isInteger(value) && Math.abs(value) < 100_000) return whole.format(value);
  return compact.format(Math.abs(value) < 1 ? Number(value.toPrecision(2)) : value);
}

export function plural(amount, noun) {
  return `${count(amount)} ${noun}${amount === 1 ? '' : 's'}`;
}

export function duration(seconds) {
  if (seconds <= 0) return '0\u00a0s';
  const units = [[172_800, 86_400, 'd'], [7200, 3600, 'h'], [120, 60, 'min'], [0.9995, 1, 's'], [0.0009995, 1e-3, 'ms'], [0, 1e-6, 'µs']];
  const [, size, unit] = units.find(([least]) => seconds >= least);
  const amount = seconds / size;
  return `${Number(amount.toFixed(amount < 10 ? 1 : 0))}\u00a0${unit}`;
}

/** Both times are the agent's, so a wrong clock in the browser does no harm. */
export function between(earlier, later) {
  return duration(Math.max(1, Math.round((Date.parse(later) - Date.parse(earlier)) / 1000)));
}

export function clock(time) {
  return new Date(time).toLocaleTimeString();
}

/** A time of day, with its date unless that is the date of the report. */
export function moment(time, reportTime) {
  const date = new Date(time);
  if (date.toDateString() === new Date(reportTime).toDateString()) return clock(time);
  return date.toLocaleString(undefined, { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' }).replace(/(?<=:\d\d) /, '\u00a0');
}

export function ago(time, report, when) {
  return `${between(time, report.time)} ${when === 'now' ? 'ago' : 'earlier'}`;
}

export function orDash(value, format) {
  return value > 0 ? format(value) : html('span.quiet', {}, '–');
}

/** Since the start, with the waits that are not over. */
export function waited(lock) {
  return lock.waits.seconds + (lock.waitingSeconds ?? 0);
}

/** An interrupted caller was cancelled, and the lock did not refuse it. */
export function refusals(lock) {
  return lock.failures.timeout + lock.failures.rejected;
}

/** What tells a lock from all others, here and in the address bar. */
export function keyOf({ kind, lock }) {
  return `${kind}/${lock}`;
}

/** Text that may wrap after a dot or before a bracket rather than inside a word. */
function breakable(text) {
  return text.split(/(?<=[.:])(?!\d|java\b)|(?=[($])/).map((part, i) => [i > 0 && html('wbr', {}), part]);
}

/** A sentence of the agent's. A name in it that is wider than a line wraps at a dot or a bracket. */
export function prose(text) {
  return text.split(/(\S{25,})/).map((part, i) => (i % 2 === 0 ? part : html('span.word', {}, breakable(part))));
}

/** The package that a name starts with, and its last dot; empty if there is none. */
export function packageOf(text) {
  return text.match(/^(?:[a-z_]\w*\.)+(?=[A-Z])|/)[0];
}

/** A lock, method or frame, with its package played down. */
export function name(text) {
  const prefix = packageOf(text);
  return html('code.name', {}, prefix && [html('span.package', {}, breakable(prefix)), html('wbr', {})], breakable(text.slice(prefix.length)));
}

/** The same without its package. */
export function short(text) {
  return name(text.slice(packageOf(text).length));
}

/** A frame as Class.method:line. */
export function method(frame) {
  return short(frame.replace(/\([^:]*(:\d+)?\)$/, '$1'));
}
