// A bar, and a small line chart. The drawing stretches to its box; the labels are text and do not.
import { html, svg } from './dom.js';
import { count } from './format.js';

export function bar(share) {
  return svg('svg', { class: 'bar', 'aria-hidden': 'true' }, svg('rect', { width: `${(100 * share).toFixed(1)}%`, height: '100%', rx: 2 }));
}

/** The smallest round number that is no less than this one. */
function ceiling(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return [1, 2, 3, 4, 5, 6, 8, 10].map((step) => step * power).find((top) => top >= value * 0.999);
}

/** Each line is { label, style, points }, where a point is [time, value]. */
export function chart(title, { now, minutes, when }, lines, format = count) {
  const points = lines.flatMap((line) => line.points);
  const peak = Math.max(0, ...points.map(([, value]) => value));
  const top = peak > 0 ? ceiling(peak) : 1;
  const x = (time) => (100 - (100 * (now - time)) / (minutes * 60_000)).toFixed(2);
  const y = (value) => (100 - (100 * Math.max(0, value)) / top).toFixed(2);
  const latest = (line) => (line.points.length > 0 ? format(line.points.at(-1)[1]) : '–');

  const draw = (line) => {
    const path = line.points.map(([time, value]) => `${x(time)},${y(value)}`).join(' ');
    return line.points.length > 0 && svg('g', { class: line.style },
      svg('polygon', { points: `${x(line.points[0][0])},100 ${path} ${x(line.points.at(-1)[0])},100` }),
      svg('polyline', { points: path }));
  };
  return html('figure.chart', { 'data-key': title },
    html('figcaption', {}, html('span.what', {}, title),
      lines.map((line) => html(`span.legend.${line.style}`, {}, html('b', {}, latest(line)), ` ${line.label}`))),
    html('div.scale', { 'aria-hidden': 'true' }, html('span', {}, format(top)), html('span', {}, '0')),
    svg('svg', { viewBox: '0 0 100 100', preserveAspectRatio: 'none', role: 'img', 'aria-label': `${title}: at most ${format(peak)} in the last ${minutes} min` },
      svg('path', { class: 'grid', d: 'M0 0H100M0 50H100M0 100H100' }),
      lines.map(draw).reverse()),
    html('div.times', { 'aria-hidden': 'true' }, html('span', {}, `${minutes} min ${when === 'now' ? 'ago' : 'earlier'}`), html('span', {}, when)));
}
