// A deadlock as its cycle: threads and locks take turns, clockwise around a grid of two columns.
import { html } from './dom.js';
import { heldBy, kindName, name } from './format.js';

export function cycle({ threads, locks, links = [] }) {
  const rows = threads.length;
  const kind = (i) => kindName(links[i]?.kind ?? 'lock');
  const instance = (i) => (links[i]?.instance > 0 ? ` #${links[i].instance}` : '');
  const holds = (i) => heldBy(links[i]?.kind);
  const node = (i) => (i % 2 === 0
    ? html('div.node.thread', {}, html('small', {}, 'thread'), html('bdi', {}, threads[i / 2]))
    : html('div.node.lock', {}, html('small', {}, kind(i >> 1), html('b', {}, instance(i >> 1))), name(locks[i >> 1])));
  const arrow = (from, direction) => html(`div.arrow.${direction}`, {}, html('span', {}, from % 2 === 0 ? 'waits for' : holds(from >> 1)));
  const gap = () => html('div', {});

  const cells = [];
  for (let row = 0; row < rows; row++) {
    const left = (2 * rows - row) % (2 * rows);
    const right = row + 1;
    if (row > 0) cells.push(arrow(left, 'up'), gap(), arrow(right - 1, 'down'));
    const across = html('div.across', {}, row === 0 && arrow(left, 'right'), row === rows - 1 && arrow(right, 'left'));
    cells.push(node(left), across, node(right));
  }
  const inWords = threads.map((thread, i) => `${thread} waits for ${locks[i]}${instance(i)}, ${holds(i)} ${threads[(i + 1) % rows]}.`);
  return html('div.cycle', { role: 'img', 'aria-label': inWords.join(' ') }, cells);
}
