// The profile as a flame graph that hangs from its locks: each row down is one caller further out.
import { get, saved } from './agent.js';
import { html, show, svg } from './dom.js';
import { duration, packageOf } from './format.js';

const PERIOD_MILLIS = 6000;
const ROW = 22;
const MOST_ROWS = 16;
const NARROWEST = 0.004;

const section = document.getElementById('profile');
let view = 'waiters';
let paths;
let asked = 0;
/** Each view's totals when the reader last started it afresh. */
let baselines = {};
/** The frames from a lock down to the one that fills the width. */
let zoom = [];

function parse(collapsed) {
  return new Map(collapsed.split('\n').filter(Boolean).map((line) => {
    const space = line.lastIndexOf(' ');
    return [line.slice(0, space), Number(line.slice(space + 1)) / 1e6];
  }));
}

async function read(which) {
  const collapsed = await get(`api/profile?view=${which}`);
  return collapsed === undefined ? undefined : parse(collapsed);
}

/** Asks the agent only while the graph is in view, or for the first time. */
export async function refreshFlames(restarted) {
  if (restarted) [baselines, zoom, asked] = [{}, [], 0];
  if (asked > 0 && (Date.now() - asked < PERIOD_MILLIS || section.getBoundingClientRect().top > innerHeight)) return;
  asked = Date.now();
  const which = view;
  const latest = await read(which);
  if (which === view) paths = latest;
  draw();
}

function tree() {
  const node = () => ({ seconds: 0, callers: new Map() });
  const top = node();
  for (const [path, total] of paths) {
    const seconds = total - (baselines[view]?.get(path) ?? 0);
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
    class: ['all', 'lock'][trail.length] ?? 'frame', x: `${(100 * left).toFixed(2)}%`, width: `${(100 * width).toFixed(2)}%`,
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
    html('small', {}, `Under each lock is the code that ${view === 'waiters' ? 'waited for it' : 'held it while others waited'}, and under that its callers. Choose a box to widen it and see further out.`),
  ];
}

function draw() {
  const button = (which, label) => html('button', { type: 'button', 'data-view': which, 'aria-pressed': String(view === which) }, label);
  show(section, paths !== undefined && [
    html('div.heading', {},
      html('h2', {}, 'Waiting by call path ', html('span.quiet', {}, baselines[view] ? 'since you reset it' : 'since the start')),
      html('div.choices', {}, button('waiters', 'Waiters'), button('holders', 'Holders'), !saved && html('button', { type: 'button', id: 'reset' }, 'Reset'))),
    html('div.card', {}, graph()),
  ]);
}

async function act(target) {
  const trail = target.closest('.flames > svg')?.dataset.key;
  if (trail) {
    zoom = JSON.parse(trail);
    draw();
  } else if (target.matches('button')) {
    if (target.id === 'reset') baselines = { waiters: await read('waiters'), holders: await read('holders') };
    [view, zoom, asked] = [target.dataset.view ?? view, [], 0];
    await refreshFlames(false);
  }
}

// If the agent has gone, the page's next refresh says so.
section.addEventListener('click', ({ target }) => act(target).catch(() => {}));
section.addEventListener('keydown', ({ key, target }) => key === 'Enter' && target.matches('svg') && act(target));
