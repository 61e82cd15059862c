// A stack: the frames down to just below its site, the rest on request, and a button that copies all.
import { disclosure, html } from './dom.js';
import { name } from './format.js';

const FRAMES_AFTER_SITE = 2;
const FRAMES_AT_TOP = 4;
const COPIED_MILLIS = 1500;

/** It marks the first of the application's frames that the stack has, or else the site. */
export function stack(title, frames, site, open, applicationFrames = []) {
  return frames.length > 0 && disclosure('stack', open, title, frames.join('\n'), () => trace(frames, site, applicationFrames));
}

function trace(frames, site, applicationFrames) {
  const own = frames.findIndex((frame) => applicationFrames.includes(frame));
  const guilty = own >= 0 ? own : frames.indexOf(site);
  const enough = guilty < 0 ? 6 : guilty + 1 + FRAMES_AFTER_SITE;
  const cut = frames.length > enough + 2 ? enough : frames.length;
  const list = (from, to) => html('ol.frames', {}, frames.slice(from, to).map((frame, i) =>
    html('li', {}, from + i === guilty ? html('mark', {}, name(frame)) : name(frame))));
  const folded = (from, to) => html('details', {}, html('summary', {}, `${to - from} more frames`), list(from, to));
  // Between the top and a site far below it there are only libraries.
  const deep = guilty > 3 * FRAMES_AT_TOP;
  return html('div.trace', {},
    html('button.copy', { type: 'button' }, 'Copy'),
    deep ? [list(0, FRAMES_AT_TOP), folded(FRAMES_AT_TOP, guilty - 1), list(guilty - 1, cut)] : list(0, cut),
    cut < frames.length && folded(cut, frames.length));
}

document.addEventListener('click', ({ target }) => {
  if (!target.matches('.copy')) return;
  const text = [...target.parentNode.querySelectorAll('li')].map((frame) => `\tat ${frame.textContent}\n`).join('');
  // The newer clipboard interface is missing on a page that comes over plain HTTP from another host.
  document.addEventListener('copy', (event) => {
    event.clipboardData.setData('text/plain', text);
    event.preventDefault();
    target.textContent = 'Copied';
    setTimeout(() => { target.textContent = 'Copy'; }, COPIED_MILLIS);
  }, { once: true });
  document.execCommand('copy');
});
