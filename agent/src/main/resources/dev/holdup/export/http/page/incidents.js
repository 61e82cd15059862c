// What has happened: the incidents on a timeline and in a list, and the one that the reader has chosen.
import { linkToIncident } from './address.js';
import { html, table } from './dom.js';
import { count, duration, moment, orDash, packageOf, short } from './format.js';
import { absent, card, causeOf, find } from './incident.js';
import { standing } from './stalls.js';
import { timeline } from './timeline.js';

const ROWS = 5;
const COLUMNS = [['Incident', 'wide'], ['Began', 'number began'], ['For', 'number'], ['Most waiting', 'number optional'], ['Refused', 'number optional']];

export function incidents(report, when, address, all) {
  const chosen = find(address, report);
  const shown = report.incidents.filter((incident, i) => all || i < ROWS || !incident.ended || incident === chosen);
  const total = report.incidents.length;
  const happened = Math.max(...report.incidents.map(({ id }) => id));
  return [
    total > 0 && [
      html('div.heading', {}, html('h2', {}, 'Incidents ',
        html('span.quiet', {}, happened > total ? `the latest and worst ${count(total)} of ${count(happened)}` : `${count(total)} since the start`))),
      html('div.card.flush', {},
        timeline(report, when, chosen),
        table(COLUMNS, shown.map((incident) => row(incident, report, incident === chosen))),
        shown.length < total && html('button.more', { type: 'button' }, `Show all ${count(total)}`)),
    ],
    // One whose stall still stands is told on that stall's card.
    chosen && ![...standing(report).values()].includes(chosen) && card(chosen, report, when),
    !chosen && address.incident !== undefined && absent(address, report),
  ];
}

function row(incident, report, chosen) {
  const { id, root, times } = incident;
  return {
    'data-key': id,
    class: chosen && 'chosen',
    cells: [
      [
        html('a', { href: linkToIncident(incident, report), 'aria-current': chosen && 'true' }, html('b', {}, `${id} `), short(incident.lock)),
        html('small', {}, !incident.ended && [html('span.alarm', {}, 'open'), ' · '], causeOf(incident), root !== 'unknown' && ` · in ${root.slice(packageOf(root).length)}`),
      ],
      moment(incident.started, report.time),
      [duration(incident.seconds), times > 1 && html('small.under', {}, `${count(times)} times`)],
      orDash(incident.peakWaiters, count),
      orDash(incident.refused, count),
    ],
  };
}
