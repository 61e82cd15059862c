// The locks, with those that are in the way now first.
import { linkTo } from './address.js';
import { bar } from './chart.js';
import { html, table } from './dom.js';
import { activeFindings } from './findings.js';
import { count, duration, keyOf, kindName, orDash, packageOf, refusals, short, waited } from './format.js';

const ROWS = 12;
const COLUMNS = [['Lock', 'wide'], ['Waited', 'number'], ['Waiters', 'number'], ['In use', 'number'], ['Refused', 'number optional']];

function figures(lock, totals) {
  return totals ? { waitSeconds: waited(lock), refused: refusals(lock) } : lock.lastMinute;
}

/** By key, a word for each lock that is in a stall or has an active finding, the worst first. */
function troubles(report) {
  const words = new Map();
  const add = (links, word) => links.map(keyOf).forEach((key) => words.set(key, words.get(key) ?? word));
  add(report.stalls.flatMap((stall) => [...stall.chain, ...stall.branches]), 'stall');
  add(activeFindings(report), 'finding');
  return words;
}

/** Threads that wait for a signal are idle. */
function isInTheWay(lock) {
  return (lock.waiters > 0 && (lock.kind !== 'semaphore' || Boolean(lock.holds))) || (lock.permits?.exhausted > 0 && lock.lastMinute.refused > 0);
}

export function ranked(report, totals) {
  const worst = [...troubles(report).keys()];
  const rank = (lock) => {
    const place = worst.indexOf(keyOf(lock));
    return place >= 0 ? place : worst.length + (isInTheWay(lock) ? 0 : 1);
  };
  return [...report.locks].sort((a, b) => (totals ? 0 : rank(a) - rank(b))
    || Boolean(a.library) - Boolean(b.library)
    || figures(b, totals).waitSeconds - figures(a, totals).waitSeconds
    || figures(b, totals).refused - figures(a, totals).refused);
}

export function locks(report, order, { chosen, filter, all, totals }) {
  if (report.locks.length === 0) {
    return html('div.card.empty', {},
      html('strong', {}, 'No lock has made a thread wait yet'),
      html('p.quiet', {}, 'Put the application under load. A semaphore or a pool appears once it is used, an executor once it is full, and another lock once threads wait for it or it is held for long.'),
      html('p.quiet', {}, 'To list every lock at once, give the agent the option ', html('code', {}, 'export=all'), '.'));
  }
  const matching = order.filter((lock) => lock.lock.toLowerCase().includes(filter.toLowerCase()));
  if (matching.length === 0) return html('div.card.empty', {}, html('p.quiet', {}, `No lock has “${filter}” in its name.`));

  const longest = Math.max(...matching.map((lock) => figures(lock, totals).waitSeconds));
  const words = troubles(report);
  // A lock that is in trouble now may have little waiting behind it. It is shown wherever it ranks.
  const shown = matching.filter((lock, i) => all || i < ROWS || isInTheWay(lock) || words.has(keyOf(lock)) || keyOf(lock) === chosen);
  return html('div.card.flush', {},
    table(COLUMNS, shown.map((lock) => {
      const { waitSeconds, refused } = figures(lock, totals);
      return {
        'data-key': keyOf(lock),
        class: keyOf(lock) === chosen && 'chosen',
        cells: [
          title(lock, keyOf(lock) === chosen, words.get(keyOf(lock)), refused),
          [orDash(waitSeconds, duration), waitSeconds > 0 && bar(waitSeconds / longest)],
          orDash(lock.waiters, count),
          [lock.permits ? permits(lock.permits) : orDash(0), lock.demand && peak(lock)],
          orDash(refused, count),
        ],
      };
    })),
    shown.length < matching.length && html('button.more', { type: 'button' }, `Show all ${count(matching.length)}`));
}

/** The short name first, so that the column can be scanned; the package goes underneath. */
function title(lock, chosen, trouble, refused) {
  const prefix = packageOf(lock.lock);
  return [
    html('a', { href: linkTo(lock), 'aria-current': chosen && 'true' }, short(lock.lock)),
    html('small', {}, trouble && [html('span.alarm', {}, trouble), ' · '], kindName(lock.kind), prefix && ` · ${prefix.slice(0, -1)}`),
    refused > 0 && html('small.narrow', {}, `${count(refused)} refused`),
  ];
}

/** Its limit is named where that differs from the one above it, which is the present one, of all instances. */
function peak({ demand, permits: now }) {
  return html(`small.under.peak${demand.peak > demand.limit ? '.beyond' : ''}`, { title: 'peak demand outside incidents' },
    `peak ${count(demand.peak)}`, demand.limit !== now?.limit && `\u00a0/\u00a0${count(demand.limit)}`);
}

function permits({ used, limit, estimated, exhausted, excess }) {
  return html(exhausted + excess > 0 ? 'span.alarm' : 'span', { title: 'permits in use / limit' },
    `${count(used)}\u00a0/\u00a0${estimated ? '~' : ''}${count(limit)}`);
}
