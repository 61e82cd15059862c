// Asks for the report every two seconds while the page is in view, and shows it.
import { chosen, follow, onChoice } from './address.js';
import { Refused, Unauthorized, get, getReport, saved, useToken } from './agent.js';
import { detail, missing } from './detail.js';
import { html, show } from './dom.js';
import { activeFindings, findings } from './findings.js';
import { refreshFlames } from './flames.js';
import { between, clock, count, keyOf, kindName } from './format.js';
import { remember, restart } from './history.js';
import { locks, ranked } from './locks.js';
import { headline, stalls } from './stalls.js';

const PERIOD_MILLIS = 2000;
const part = (id) => document.getElementById(id);
const view = { all: false, totals: false };

let report;
let state = 'Loading';
let behind = true;
let asking = false;

async function refresh() {
  if (asking) return;
  if (state === 'Paused' || (document.hidden && report)) {
    behind = true;
    return;
  }
  asking = true;
  try {
    await update();
  } catch (error) {
    behind = true;
    if (state !== 'Paused') status(error instanceof Unauthorized || error instanceof Refused ? 'Locked' : 'Offline', error);
  } finally {
    asking = false;
  }
}

async function update() {
  const latest = await getReport();
  const restarted = report !== undefined && report.started !== latest.started;
  if (behind || restarted) restart(JSON.parse(await get('page/history') ?? '[]'));
  if (state === 'Paused') return;
  const first = report === undefined;
  behind = false;
  report = latest;
  remember(report);
  if (restarted) {
    show(part('restart'), html('p.notice', {},
      `The JVM was restarted, or the agent attached again. Everything here counts from ${clock(report.started)}.`));
  }
  status(saved ? 'Saved' : 'Live');
  await refreshFlames(restarted);
  if (first && chosen()) reveal();
}

function status(next, error) {
  state = next;
  show(part('status'), state);
  part('status').className = state.toLowerCase();
  part('token').hidden = !(error instanceof Unauthorized);
  const since = report ? ` This is what it said at ${clock(report.time)}.` : '';
  show(part('trouble'),
    state === 'Offline' && html('p.notice', {},
      `The agent does not answer (${error.message}). The JVM may have ended, or the agent was detached.${since}`),
    error instanceof Refused && html('p.notice', {}, `${error.message}${since}`),
    error instanceof Unauthorized && html('p.notice', {}, `The agent asks for its token, which may have changed.${since}`));
  render();
}

function render() {
  if (!report) return;
  const when = state === 'Live' ? 'now' : `at ${clock(report.time)}`;
  const order = ranked(report, view.totals);
  const key = chosen();
  const lock = key ? order.find((one) => keyOf(one) === key) : order[0];
  if (!key) follow(lock);

  document.title = title();
  const moment = saved ? ` · saved ${new Date(report.time).toLocaleString()}` : '';
  show(part('jvm'), `pid ${report.pid} · Java ${report.jvm.version} · watched for ${between(report.started, report.time)}${moment}`);
  show(part('stalls'), stalls(report, when));
  show(part('findings'), findings(report, when));
  part('controls').hidden = order.length === 0;
  part('totals').setAttribute('aria-pressed', view.totals);
  show(part('period'), view.totals ? 'since the start' : 'in the last minute');
  show(part('locks'), locks(report, order, { ...view, filter: part('filter').value.trim(), chosen: lock && keyOf(lock) }));
  show(part('detail'), lock ? detail(lock, Date.parse(report.time), when) : key !== null && missing(key));
  show(part('health'), health(report.agent));
}

function title() {
  const active = activeFindings(report).length;
  return [
    state === 'Live' ? '' : `${state} · `,
    active > 0 ? `(${active}) ` : '',
    report.stalls.length > 0 ? `Stall: ${headline(report.stalls[0]).toLowerCase()} · ` : '',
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

function reveal() {
  part('detail').focus({ preventScroll: true });
  const { top } = part('detail').getBoundingClientRect();
  if (top < part('top').offsetHeight || top > innerHeight / 2) scrollBy(0, top - part('top').offsetHeight);
}

part('pause').addEventListener('click', () => {
  const pause = state !== 'Paused';
  show(part('pause'), pause ? 'Resume' : 'Pause');
  status(pause ? 'Paused' : 'Loading');
  refresh();
});
part('token').addEventListener('submit', (event) => {
  event.preventDefault();
  useToken(part('secret').value.trim());
  part('secret').value = '';
  refresh();
});
part('totals').addEventListener('click', () => {
  view.totals = !view.totals;
  render();
});
part('locks').addEventListener('click', (event) => {
  if (event.target.id !== 'all') return;
  view.all = true;
  render();
  part('locks').querySelector('a').focus({ preventScroll: true });
});
part('filter').addEventListener('input', render);
// A browser puts the filter's text back when the reader returns, and fires no input event for it.
addEventListener('pageshow', () => setTimeout(render));
onChoice((wanted) => {
  render();
  if (wanted) reveal();
});
document.querySelectorAll('.needs-agent').forEach((element) => { element.hidden = saved; });
if (!saved) {
  document.addEventListener('visibilitychange', refresh);
  setInterval(refresh, PERIOD_MILLIS);
}
refresh();
