// The locks, in the report's order: longest total wait first.
import { html, svg, table } from './dom.js';
import { KINDS, count, duration, failures, keyOf, linkTo, name, packageOf } from './format.js';

const ROWS = 12;
const COLUMNS = [['Lock', 'wide'], ['Waited', 'number'], ['Waiters', 'number'], ['In use', 'number'], ['Failed', 'number optional']];

export function bar(share) {
  return svg('svg', { class: 'bar', 'aria-hidden': 'true' }, svg('rect', { width: `${(100 * share).toFixed(1)}%`, height: '100%', rx: 2 }));
}

/** What the report ranks by: the waits that have ended, and the oldest one that has not. */
function waited(lock) {
  return lock.waits.seconds + lock.oldestWaitSeconds;
}

export function locks(report, { chosen, filter, all }) {
  if (report.locks.length === 0) {
    return html('div.card.empty', {},
      html('strong', {}, 'No lock has made a thread wait yet'),
      html('p.quiet', {}, 'Put the application under load. A semaphore or a pool appears once it is used, an executor once it is full, and another lock once threads wait for it or it is held for long.'),
      html('p.quiet', {}, 'To list every lock at once, give the agent the option ', html('code', {}, 'export=all'), '.'));
  }
  const matching = report.locks.filter((lock) => lock.lock.toLowerCase().includes(filter.toLowerCase()));
  if (matching.length === 0) return html('div.card.empty', {}, html('p.quiet', {}, `No lock has “${filter}” in its name.`));

  const longest = Math.max(...matching.map(waited));
  const faulty = new Set(report.findings.filter((finding) => finding.active).map(keyOf));
  // A lock that is in trouble now may have little waiting behind it. It is shown wherever it ranks.
  const shown = matching.filter((lock, i) => all || i < ROWS || lock.waiters > 0 || faulty.has(keyOf(lock)) || keyOf(lock) === chosen);
  const orDash = (value, format) => (value > 0 ? format(value) : html('span.quiet', {}, '–'));
  return html('div.card.flush', {},
    table(COLUMNS, shown.map((lock) => ({
      'data-key': keyOf(lock),
      class: keyOf(lock) === chosen && 'chosen',
      cells: [
        title(lock, keyOf(lock) === chosen, faulty.has(keyOf(lock))),
        [orDash(waited(lock), duration), waited(lock) > 0 && bar(waited(lock) / longest)],
        orDash(lock.waiters, count),
        lock.permits ? permits(lock.permits) : orDash(0),
        orDash(failures(lock), count),
      ],
    }))),
    shown.length < matching.length && html('button.more', { type: 'button', id: 'all' }, `Show all ${count(matching.length)}`));
}

/** The short name first, so that the column can be scanned; the package goes underneath. */
function title(lock, chosen, faulty) {
  const prefix = packageOf(lock.lock);
  return [
    html('a', { href: linkTo(lock), 'aria-current': chosen && 'true' }, name(lock.lock.slice(prefix.length))),
    html('small', {}, faulty && [html('span.alarm', {}, 'finding'), ' · '], KINDS[lock.kind] ?? lock.kind, prefix && ` · ${prefix.slice(0, -1)}`),
  ];
}

function permits({ used, limit, estimated, exhausted, excess }) {
  return html(exhausted + excess > 0 ? 'span.alarm' : 'span', { title: 'permits in use / limit' },
    `${count(used)}\u00a0/\u00a0${estimated ? '~' : ''}${count(limit)}`);
}
