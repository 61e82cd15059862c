// One incident: why it happened, who suffered, and its chain at its worst.
import { linkToIncident, runOf } from './address.js';
import { chain, stacks } from './chain.js';
import { bar } from './chart.js';
import { facts, html, table } from './dom.js';
import { ago, count, duration, moment, name, orDash, prose } from './format.js';

const VICTIMS = 5;
const CAUSES = new Map([['slower_holds', 'slower holds'], ['more_traffic', 'more traffic'], ['lost_permits', 'lost permits'], ['unknown', 'cause unknown']]);
const NO_ENDPOINT = new Map([['[queued tasks]', 'Queued tasks'], ['other', 'All others'], ['unknown', 'Not known']]);

/** A cause from a later release is shown by its label. */
export function causeOf({ cause }) {
  return CAUSES.get(cause) ?? cause;
}

export function explanation(incident) {
  return html('p.message.cause', { 'data-key': 'cause' }, html('b', {}, 'Why: '), prose(incident.explanation));
}

export function damage(incident, report) {
  const { affected, times } = incident;
  const longest = Math.max(...affected.map(({ waitSeconds }) => waitSeconds));
  const rows = (some) => table([['Who suffered', 'wide'], ['Waited', 'number'], ['Refused', 'number']], some.map(({ site, waitSeconds, refused }) => ({
    cells: [NO_ENDPOINT.get(site) ?? name(site), [orDash(waitSeconds, duration), waitSeconds > 0 && bar(waitSeconds / longest)], orDash(refused, count)],
  })));
  return html('div.damage', { 'data-key': 'damage' },
    facts([
      ['Began', moment(incident.started, report.time)],
      [incident.ended ? 'Lasted' : 'So far', duration(incident.seconds)],
      ['Came and went', times > 1 && `${count(times)} times`],
      ['Stalled for', times > 1 && duration(incident.stalledSeconds)],
      ['Most waiting', incident.peakWaiters > 0 && count(incident.peakWaiters)],
      ['Waited in all', incident.waitSeconds > 0 && duration(incident.waitSeconds)],
      ['Refused', incident.refused > 0 && count(incident.refused)],
    ]),
    affected.length > 0 && html('div.parties', {},
      rows(affected.slice(0, VICTIMS)),
      affected.length > VICTIMS && html('details', {}, html('summary', {}, `${affected.length - VICTIMS} more`), rows(affected.slice(VICTIMS)))));
}

export function card(incident, report, when) {
  const inOrder = [...report.incidents].sort((a, b) => Date.parse(a.started) - Date.parse(b.started));
  const step = (by, rel, label) => {
    const other = inOrder[inOrder.indexOf(incident) + by];
    return other && html('a', { href: linkToIncident(other, report), rel, 'data-key': rel }, label);
  };
  const state = incident.ended ? `ended ${ago(incident.ended, report, when)}` : `still open ${when}`;
  return html(`article.card.stall${incident.ended ? '.over' : ''}`, { id: 'incident', tabindex: -1, 'data-key': incident.id },
    html('div.title', {},
      html('h3', {}, `Incident ${incident.id}`),
      html('span.badge', {}, causeOf(incident)),
      html('span.quiet', { title: incident.ended }, state),
      html('span.when.steps', {}, step(-1, 'prev', 'Earlier'), step(1, 'next', 'Later'), html('a', { href: '#' }, 'Close'))),
    html('p.message', {}, html('b', {}, 'At its worst: '), prose(incident.stall.message)),
    explanation(incident),
    chain(incident.stall, report),
    damage(incident, report),
    stacks(incident.stall, true, false));
}

/** The incident that an address names. One with no run means this run. */
export function find({ incident, run }, report) {
  return run && run !== runOf(report) ? undefined : report.incidents.find(({ id }) => String(id) === incident);
}

/** Says why the address's incident cannot be shown. */
export function absent({ incident, run }, report) {
  const elsewhere = 'The log of that time has it, and so may a saved report.';
  let why = `There is no incident ${incident} here.`;
  if (run && run !== runOf(report)) {
    why = `Incident ${incident} is from another JVM, or from before a restart: this run began at ${moment(report.started, report.time)}. ${elsewhere}`;
  } else if (Number(incident) >= 1 && report.incidents.some(({ id }) => id > Number(incident))) {
    why = `Incident ${incident} is no longer kept, since the agent keeps only the latest and the worst. ${elsewhere}`;
  }
  return html('p.notice', { id: 'incident', tabindex: -1 }, why, ' ', html('a', { href: '#' }, 'Close'));
}
