// One lock: its last minutes, who holds it, who waits, and whose fault the waiting was.
import { bar, chart } from './chart.js';
import { facts, html, table } from './dom.js';
import { count, duration, keyOf, kindName, moment, name, plural } from './format.js';
import { axis, levels, rates } from './history.js';

const PARTIES = 5;

export function missing(key) {
  return html('p.notice', {}, 'This JVM lists no lock named ', name(key.slice(key.indexOf('/') + 1)),
    '. The address may be from another JVM, or from before a restart. A lock appears once it is in use, or has made a thread wait.');
}

export function detail(lock, now, when) {
  const key = keyOf(lock);
  const times = { ...axis(key, now), when };
  const line = (label, style, points) => ({ label, style, points });
  const { permits } = lock;
  return [
    html('div.heading', {}, html('h2', {}, name(lock.lock), ' ', html('span.quiet', {}, kindName(lock.kind)))),
    html('div.card', { 'data-key': key },
      totals(lock),
      lock.demand && demand(lock.demand, now),
      html('div.charts', {},
        permits && chart('Permits', times, [line('in use', 'main', levels(key, 'used')), line('limit', 'limit', levels(key, 'limit'))]),
        chart('Calls per second', times, [line('acquired', 'main', rates(key, 'acquisitions')), line('refused', 'bad', rates(key, 'refused'))]),
        chart(lock.kind === 'executor' ? 'Tasks queued' : 'Threads waiting', times, [line(when, 'main', levels(key, 'waiters'))]),
        chart('Waiting time per second', times, [line('all threads', 'main', rates(key, 'waited'))], duration)),
      permits?.estimated && html('p.quiet', {}, 'The limit is an estimate, since the agent could not see what it is. The option lock.NAME.limit replaces it.'),
      lock.holds && parties('Holding', when, lock.holding, nobodyHolds(lock), lock.holders),
      permits?.holdersUnknown && html('p.quiet', {}, 'Some permits were taken before the agent could see who took them.'),
      parties('Waiting', when, lock.waiting, lock.waiters > 0 ? `${plural(lock.waiters, 'task')} in its queue.` : 'Nobody.', lock.waiters),
      blame(lock.blamedSeconds)),
  ];
}

function nobodyHolds(lock) {
  return lock.permits?.used > 0 || (lock.kind !== 'semaphore' && lock.waiters > 0) ? 'The holder is not known.' : 'Nobody.';
}

function totals(lock) {
  const mean = (times) => times?.count > 0 && duration(times.seconds / times.count);
  const failed = (times) => times > 0 && count(times);
  return facts([
    ['Acquired', count(lock.acquisitions)],
    ['Waits', count(lock.waits.count)],
    ['Mean wait', mean(lock.waits)],
    ['Mean hold', mean(lock.holds)],
    ['Rejected', failed(lock.failures.rejected)],
    ['Timed out', failed(lock.failures.timeout)],
    ['Interrupted', failed(lock.failures.interrupted)],
    ['Leaked', lock.permits?.leaked > 0 && count(lock.permits.leaked), { class: 'alarm' }],
    ['Excess', lock.permits?.excess > 0 && count(lock.permits.excess), { class: 'alarm' }],
    ['Unmatched', lock.unmatchedReleases > 0 && count(lock.unmatchedReleases), { class: 'alarm' }],
  ]);
}

function demand({ peak, limit, time }, now) {
  return html(`div.demand${peak > limit ? '.beyond' : ''}`, { 'data-key': 'demand' },
    html('h3', {}, `Peak demand: ${count(peak)} against a limit of ${count(limit)}`),
    bar(Math.min(1, peak / Math.max(1, limit))),
    html('small', {}, `The most that was in use, waiting and refused at once, outside incidents. It was at ${moment(time, now)}.`));
}

function parties(title, when, list, nobody, total) {
  const rows = (some) => table([['Thread', 'thread'], ['For', 'number'], ['At', 'wide']], some.map((party) => ({
    cells: [
      [html('bdi', {}, party.thread), party.permits > 1 && html('small', {}, plural(party.permits, 'permit'))],
      duration(party.seconds),
      [name(party.site), party.caller && [html('br', {}), 'called from ', name(party.caller)]],
    ],
  })));
  return html('div.parties', { 'data-key': title },
    html('h3', {}, `${title} ${when} `, list.length > 0 && total > list.length && html('span.quiet', {}, `oldest ${list.length} of ${count(total)}`)),
    list.length === 0 ? html('p.quiet', {}, nobody) : rows(list.slice(0, PARTIES)),
    list.length > PARTIES && html('details', {}, html('summary', {}, `${list.length - PARTIES} more`), rows(list.slice(PARTIES))));
}

function blame(blamedSeconds) {
  const holders = Object.entries(blamedSeconds).filter(([, seconds]) => seconds > 0).sort((a, b) => b[1] - a[1]);
  return holders.length > 0 && html('div.parties', { 'data-key': 'blame' },
    html('h3', {}, 'Who made others wait'),
    table([['Holder', 'wide'], ['Waiting caused', 'number']], holders.map(([holder, seconds]) => ({
      cells: [name(holder), [duration(seconds), bar(seconds / holders[0][1])]],
    }))));
}
