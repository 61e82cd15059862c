// The incidents along a time axis, from just before the first to the time of the report.
import { linkToIncident } from './address.js';
import { html, svg } from './dom.js';
import { duration, moment } from './format.js';
import { causeOf } from './incident.js';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const STEPS = [MINUTE / 4, MINUTE / 2, ...[1, 2, 5, 10, 15, 30].map((n) => n * MINUTE), ...[1, 2, 3, 6, 12].map((n) => n * HOUR), ...[1, 2, 4, 7, 14].map((n) => n * DAY)];
const MOST_TICKS = 4;
const TALLEST = 44;
const SHORTEST = 8;

/** Round times of the reader's own clock, each with its label. */
function ticks(from, to) {
  const least = (to - from) / MOST_TICKS;
  const step = STEPS.find((one) => one >= least) ?? Math.ceil(least / DAY) * DAY;
  const offset = (time) => new Date(time).getTimezoneOffset() * MINUTE;
  const all = [];
  for (let local = Math.ceil((from - offset(from)) / step) * step; local + offset(to) < to; local += step) {
    const style = local % DAY === 0 ? { month: 'short', day: 'numeric' } : { hour: 'numeric', minute: '2-digit', second: step < MINUTE ? '2-digit' : undefined };
    all.push([local + offset(local), new Date(local).toLocaleString(undefined, { ...style, timeZone: 'UTC' })]);
  }
  return all;
}

/** For the eye and the pointer. The list under it has the same links for the keyboard. */
export function timeline(report, when, chosen) {
  const to = Date.parse(report.time);
  const from = to - Math.max(MINUTE, 1.05 * (to - Math.min(...report.incidents.map(({ started }) => Date.parse(started)))));
  const share = (time) => (time - from) / (to - from);
  const percent = (part) => `${(100 * Math.max(0, part)).toFixed(2)}%`;
  // Where marks overlap, the lower ones are drawn last, so that each shows.
  const longestFirst = [...report.incidents].sort((a, b) => b.stalledSeconds - a.stalledSeconds);

  const mark = (incident, style, height) => {
    const left = share(Date.parse(incident.started));
    return svg('a', { href: linkToIncident(incident, report), tabindex: -1, class: style, 'data-key': incident.id },
      svg('title', {}, `Incident ${incident.id}: ${incident.lock}\n${moment(incident.started, report.time)}, for ${duration(incident.seconds)}, ${causeOf(incident)}`),
      // A rectangle with no width is not drawn. This one's outline keeps the briefest in sight.
      svg('rect', { x: percent(left), width: percent(Math.max(0.0001, share(Date.parse(incident.ended ?? report.time)) - left)), y: TALLEST - height, height }));
  };
  const heightOf = ({ stalledSeconds }) => SHORTEST + (TALLEST - SHORTEST) * Math.sqrt(stalledSeconds / (longestFirst[0].stalledSeconds || 1));
  const styleOf = (incident) => ['mark', !incident.ended && 'open', incident === chosen && 'chosen'].filter(Boolean).join(' ');
  return html('div.timeline', { 'aria-hidden': 'true', 'data-key': 'timeline' },
    svg('svg', { height: TALLEST + 22 },
      svg('g', { class: 'axis' },
        svg('line', { x2: '100%', y1: TALLEST + 3, y2: TALLEST + 3 }),
        ticks(from, to).filter(([time]) => share(time) > 0.06 && share(time) < (when === 'now' ? 0.8 : 0.93)).map(([time, label]) => [
          svg('line', { x1: percent(share(time)), x2: percent(share(time)), y2: TALLEST + 7 }),
          svg('text', { x: percent(share(time)), y: TALLEST + 19, 'text-anchor': 'middle' }, label),
        ]),
        when === 'now' && svg('text', { x: '100%', y: TALLEST + 19, 'text-anchor': 'end' }, when)),
      svg('g', {}, longestFirst.map((incident) => mark(incident, 'near', TALLEST))),
      svg('g', {}, longestFirst.map((incident) => mark(incident, styleOf(incident), heightOf(incident))))),
    report.incidents.length > 1 && html('small', {}, 'The taller a mark, the longer the stall.'));
}
