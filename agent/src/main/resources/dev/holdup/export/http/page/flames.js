// The profile as a flame graph that hangs from its locks: each row down is one caller further out.
import { get } from './agent.js';
import { html, show, svg } from './dom.js';
import { duration, moment, packageOf } from './format.js';

const PERIOD_MILLIS = 6000;
const ROW = 22;
const MOST_ROWS = 16;
const NARROWEST = 0.004;

const section = document.getElementById('profile');
let view = 'waiters';
/** Both views' totals, and the time of the report that they go with. A saved page may have none. */
let profile;
let asked = 0;
/** The report that the rest of the page shows, and whether the page is live. */
let page;
let drawn;
/** Each view's totals when the reader last started it afresh. */
let baseline;
/** The frames from a lock down to the one that fills the width. */
let zoom = [];

function parse(collapsed) {
  return new Map(collapsed.split('\n').filter(Boolean).map((line) => {
    const space = line.lastIndexOf(' ');
    return [line.slice(0, space), Number(line.slice(space + 1)) / 1e6];
  }));
}

/** Takes both views, so that the reader can change between them while the page is paused or the JVM is gone. */
export async function loadFlames() {
  asked = Date.now();
  const { time, started } = page.report;
  // If this fails the graph stays, with its time. If the agent has gone, the page's next refresh says so.
  const [waiters, holders] = await Promise.all(['waiters', 'holders'].map((which) => get(`api/profile?view=${which}`))).catch(() => []);
  if (waiters === undefined || holders === undefined || started !== page.report.started) return;
  profile = { waiters: parse(waiters), holders: parse(holders), time };
  draw();
}

/** Asks the agent only while the graph is in view, or for the first time. */
export async function refreshFlames() {
  if (asked === 0 || (Date.now() - asked >= PERIOD_MILLIS && section.getBoundingClientRect().top <= innerHeight)) await loadFlames();
}

export function showFlames(report, live) {
  if (report.started !== page?.report.started) [profile, baseline, zoom, asked] = [undefined, undefined, [], 0];
  page = { report, live };
  // A large graph is slow to draw, so it is left alone unless its heading changes.
  if (heading() !== drawn) draw();
}

/** The time that the graph covers. Its end is named unless the graph is keeping up. */
function period() {
  if (!profile) return '';
  const keepsUp = page.live && Date.parse(page.report.time) - Date.parse(profile.time) < 2 * PERIOD_MILLIS;
  return `since ${baseline ? 'you reset it' : 'the start'}${keepsUp ? '' : `, until ${moment(profile.time, page.report.time)}`}`;
}

function heading() {
  return `${page.live} ${period()}`;
}

function tree() {
  const node = () => ({ seconds: 0, callers: new Map() });
  const top = node();
  for (const [path, total] of profile[view]) {
    const seconds = total - (baseline?.[view].get(path) ?? 0);
    if (seconds <= 0) continue;
    let at = top;
    at.seconds += seconds;
    for (const frame of path.split(';').reverse()) {
      if (!at.callers.has(frame)) at.callers.set(frame, node());
      at = at.callers.get(frame);
      at.seconds += seconds;
    }
  }
  return top;
}

function boxes(top) {
  const all = [];
  const add = (node, trail, left, width) => {
    all.push({ node, trail, left, width });
    const towards = node.callers.get(zoom[trail.length]);
    if (towards && trail.every((frame, i) => frame === zoom[i])) {
      add(towards, [...trail, zoom[trail.length]], left, width);
    } else if (trail.length < zoom.length + MOST_ROWS) {
      let next = left;
      for (const [frame, caller] of [...node.callers].sort((a, b) => b[1].seconds - a[1].seconds)) {
        const share = width * caller.seconds / node.seconds;
        if (share >= NARROWEST) add(caller, [...trail, frame], next, share);
        next += share;
      }
    }
  };
  add(top, [], 0, 1);
  return all;
}

function box({ node, trail, left, width }, total) {
  const frame = trail.at(-1) ?? 'all';
  const facts = `${duration(node.seconds)}, ${(100 * node.seconds / total).toFixed(0)}%`;
  return svg('svg', {
    class: ['all', 'lock'][trail.length] ?? (/^\[.*]$/.test(frame) ? 'doing' : 'frame'), x: `${(100 * left).toFixed(2)}%`, width: `${(100 * width).toFixed(2)}%`,
    y: trail.length * ROW, height: ROW, 'data-key': JSON.stringify(trail), role: 'button', tabindex: trail.length < 3 ? 0 : -1,
  },
  svg('title', {}, `${frame}\n${facts}`),
  svg('rect', { width: '100%', height: '100%', rx: 3 }),
  svg('text', { x: 6, y: 15 }, `${frame.slice(packageOf(frame).length)} · ${facts}`));
}

function graph() {
  const top = tree();
  if (top.seconds === 0) return html('p.quiet', {}, 'No waiting has been recorded in this time.');
  const all = boxes(top);
  const rows = 1 + Math.max(...all.map(({ trail }) => trail.length));
  return [
    svg('svg', { class: 'flames', height: rows * ROW }, all.map((one) => box(one, top.seconds))),
    html('small', {}, `Under each lock is the code that ${view === 'waiters' ? 'waited for it' : 'held it while others waited, with what it was doing in brackets where that was seen'}, and under that its callers. Choose a box to widen it and see further out.`),
  ];
}

function draw() {
  drawn = heading();
  const button = (which, label) => html('button', { type: 'button', 'data-view': which, 'aria-pressed': String(view === which) }, label);
  show(section, profile !== undefined && [
    html('div.heading', {},
      html('h2', {}, 'Waiting by call path ', html('span.quiet', {}, period())),
      html('div.choices', {}, button('waiters', 'Waiters'), button('holders', 'Holders'), page.live && html('button', { type: 'button', id: 'reset' }, 'Reset'))),
    html('div.card', {}, graph()),
  ]);
}

async function act(target) {
  const trail = target.closest('.flames > svg')?.dataset.key;
  if (trail) {
    zoom = JSON.parse(trail);
  } else if (target.id === 'reset') {
    await loadFlames();
    [baseline, zoom] = [profile, []];
  } else if (target.dataset.view) {
    [view, zoom] = [target.dataset.view, []];
  }
  draw();
}

section.addEventListener('click', ({ target }) => act(target));
section.addEventListener('keydown', ({ key, target }) => key === 'Enter' && target.matches('svg') && act(target));
