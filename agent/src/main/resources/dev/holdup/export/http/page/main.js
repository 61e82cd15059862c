// Asks for the report every two seconds while the page is in view, and shows it.
import { chosen, follow, onChoice } from './address.js';
import { Trouble, get, getReport, saved, useToken } from './agent.js';
import { detail, missing } from './detail.js';
import { html, show } from './dom.js';
import { activeFindings, findings, typeOf } from './findings.js';
import { loadFlames, refreshFlames, showFlames } from './flames.js';
import { between, clock, count, keyOf, kindName } from './format.js';
import { remember, restart } from './history.js';
import { find } from './incident.js';
import { incidents } from './incidents.js';
import { locks, ranked } from './locks.js';
import { fault, headline, stalls } from './stalls.js';

const PERIOD_MILLIS = 2000;
const part = (id) => document.getElementById(id);
/** Whether each list shows all its rows, and whether the locks are ranked by their totals. */
const view = { all: { locks: false, incidents: false }, totals: false };

let report;
/** Why the last request failed, until one succeeds. */
let trouble;
let paused = false;
/** Whether the page has missed reports, or has had none. */
let behind = true;
let asking = false;

function state() {
  if (paused) return 'Paused';
  if (trouble) return trouble.status;
  if (behind) return 'Loading';
  return saved ? 'Saved' : 'Live';
}

async function refresh() {
  if (asking) return;
  if (paused || (document.hidden && report)) {
    behind = true;
    return;
  }
  asking = true;
  try {
    await update();
  } catch (error) {
    behind = true;
    trouble = error instanceof Trouble ? error : new Trouble('Failing', `The page cannot show the report (${error.message}).`);
    render();
  } finally {
    asking = false;
  }
}

async function update() {
  const latest = await getReport();
  const restarted = report !== undefined && report.started !== latest.started;
  const samples = (behind || restarted) && JSON.parse(await get('page/history') ?? '[]');
  if (paused) return;
  const first = report === undefined;
  [report, trouble, behind] = [latest, undefined, false];
  if (samples) restart(samples);
  remember(report);
  if (restarted) {
    show(part('restart'), html('p.notice', {},
      html('span', {}, `The JVM was restarted, or the agent attached again. Everything here counts from ${clock(report.started)}.`),
      html('button', { type: 'button' }, 'Dismiss')));
  }
  render();
  await refreshFlames();
  if (first) reveal();
}

function render() {
  show(part('status'), state());
  part('status').className = state().toLowerCase();
  show(part('pause'), paused ? 'Resume' : 'Pause');
  part('token').hidden = !trouble?.wantsToken;
  show(part('trouble'), trouble && html('p.notice', {}, trouble.message, report && ` The page shows the report of ${clock(report.time)}.`));
  if (report) renderReport();
}

function renderReport() {
  const when = state() === 'Live' ? 'now' : `at ${clock(report.time)}`;
  const order = ranked(report, view.totals);
  const address = chosen();
  const lock = address.lock ? order.find((one) => keyOf(one) === address.lock) : order[0];
  if (!address.lock && address.incident === undefined) follow(lock);

  document.title = title();
  const written = saved ? ` · saved ${new Date(report.time).toLocaleString()}` : '';
  show(part('jvm'), `pid ${report.pid} · Java ${report.jvm.version} · watched for ${between(report.started, report.time)}${written}`);
  show(part('stalls'), stalls(report, when, find(address, report)));
  show(part('findings'), findings(report, when));
  show(part('incidents'), incidents(report, when, address, view.all.incidents));
  part('controls').hidden = order.length === 0;
  part('totals').setAttribute('aria-pressed', view.totals);
  show(part('period'), view.totals ? 'since the start' : 'in the last minute');
  show(part('locks'), locks(report, order, { all: view.all.locks, totals: view.totals, filter: part('filter').value.trim(), chosen: lock && keyOf(lock) }));
  show(part('detail'), lock ? detail(lock, Date.parse(report.time), when) : address.lock && missing(address.lock));
  showFlames(report, state() === 'Live');
  show(part('health'), health(report.agent));
}

function title() {
  const active = activeFindings(report);
  const stall = report.stalls.find((one) => fault(one, report)) ?? report.stalls[0];
  const worst = stall ? headline(stall, fault(stall, report) ?? 'Stall') : active.length > 0 && typeOf(active[0]).title;
  return [
    state() === 'Live' ? '' : `${state()} · `,
    active.length > 0 ? `(${active.length}) ` : '',
    worst ? `${worst} · ` : '',
    'Holdup',
  ].join('');
}

function health({ version, counts, unwatched }) {
  const sum = (prefix) => Object.entries(counts).reduce((all, [key, one]) => all + (key.startsWith(prefix) ? one : 0), 0);
  const gaps = [['classes skipped', sum('classes_skipped')], ['methods skipped', sum('methods_skipped')], ['not tracked', sum('untracked_')], ['agent errors', sum('errors_')]];
  return [
    `Holdup ${version} · classes rewritten: ${count(counts.classes_rewritten)}`,
    gaps.filter(([, amount]) => amount > 0).map(([what, amount]) => ` · ${what}: ${count(amount)}`),
    ` · not watched: ${[...unwatched.map(kindName), 'latches, fork-join pools, event loops'].join(', ')}`,
  ];
}

function measureHeader() {
  document.body.style.setProperty('--header', `${part('top').offsetHeight}px`);
}

/** Brings what the reader has chosen into view, and gives it the focus. */
function reveal() {
  const target = chosen().lock ? part('detail') : part('incident');
  if (!target) return;
  measureHeader(); // The observer has not yet run if the page has only just been drawn.
  target.focus({ preventScroll: true });
  const { top } = target.getBoundingClientRect();
  if (top < part('top').offsetHeight || top > innerHeight / 2) target.scrollIntoView();
}

part('pause').addEventListener('click', () => {
  // The graph is not kept up while it is out of view, so it catches up with the rest and stops there.
  if (state() === 'Live') loadFlames();
  paused = !paused;
  behind = true;
  render();
  refresh();
});
part('token').addEventListener('submit', (event) => {
  event.preventDefault();
  useToken(part('secret').value.trim());
  part('secret').value = '';
  paused = false;
  trouble = new Trouble('Locked', 'Trying that token.', true);
  render();
  refresh();
});
part('restart').addEventListener('click', ({ target }) => target.matches('button') && show(part('restart')));
part('totals').addEventListener('click', () => {
  view.totals = !view.totals;
  render();
});
for (const list of Object.keys(view.all)) {
  part(list).addEventListener('click', ({ target }) => {
    if (!target.matches('.more')) return;
    view.all[list] = true;
    render();
    part(list).querySelector('td a').focus({ preventScroll: true });
  });
}
part('filter').addEventListener('input', render);
// A browser puts the filter's text back when the reader returns, and fires no input event for it.
addEventListener('pageshow', () => setTimeout(render));
onChoice((wanted) => {
  const row = part('incidents').querySelector('tr.chosen a');
  render();
  if (!wanted) return;
  reveal();
  // Closing an incident takes the focused link away, so the reader goes on from its row.
  if (document.activeElement === document.body) (row?.isConnected ? row : part('incidents').querySelector('td a'))?.focus();
});
new ResizeObserver(measureHeader).observe(part('top'));
document.querySelectorAll('.needs-agent').forEach((element) => { element.hidden = saved; });
if (!saved) {
  document.addEventListener('visibilitychange', refresh);
  setInterval(refresh, PERIOD_MILLIS);
}
refresh();
