// The stalls that stand: each as its sentence, its chain and its stacks, and as an incident once it is one.
import { linkToIncident } from './address.js';
import { chain, stacks } from './chain.js';
import { html } from './dom.js';
import { activeFindings, typeOf } from './findings.js';
import { count, duration, keyOf, prose } from './format.js';
import { damage, explanation } from './incident.js';

/** The type of finding that proves what a root in this state has done. */
const FAULTS = new Map([['waiting in a cycle', 'deadlock'], ['not returned', 'permit_leak'], ['moved on or ended', 'lock_leak']]);

/** The title of the confirmed finding at the stall's root, if there is one. */
export function fault(stall, report) {
  const finding = activeFindings(report).find(({ type, confidence, lock, locks = [] }) => type === FAULTS.get(stall.root.state)
    && confidence === 'confirmed' && stall.chain.some((link) => [lock, ...locks].includes(link.lock)));
  return finding && typeOf(finding).title;
}

export function headline(stall, what) {
  const { waiters, refused, kind } = stall.chain[0];
  // Those of a blocked event loop wait in their sockets, and cannot be counted.
  const uncounted = kind === 'executor' && !refused ? 'Connections waiting' : 'Callers refused';
  const size = waiters > 0 ? `${count(stall.waiters)} waiting` : uncounted;
  return what ? `${what}: ${size.toLowerCase()}` : size;
}

/** The keys of a stall's locks and limits. Futures and threads have no names to tell them apart by. */
function queues({ chain: links, branches }) {
  return [...links, ...branches].filter(({ kind }) => kind !== 'future' && kind !== 'thread').map(keyOf);
}

/** By stall, the open incident that it is. A chain may grow and shrink, so one queue in common is enough. */
export function standing(report) {
  const incidents = new Map();
  for (const incident of report.incidents.filter(({ ended }) => !ended)) {
    const its = queues(incident.stall);
    const alike = report.stalls.filter((stall) => !incidents.has(stall) && queues(stall).some((key) => its.includes(key)));
    const stall = alike.find(({ root }) => root.site?.startsWith(`${incident.root}(`)) ?? alike[0];
    if (stall) incidents.set(stall, incident);
  }
  return incidents;
}

export function stalls(report, when, chosen) {
  const incidents = standing(report);
  const card = (stall, i) => {
    const incident = incidents.get(stall);
    const isChosen = incident !== undefined && incident === chosen;
    return html('article.card.stall', { 'data-key': keyOf(stall.chain[0]), id: isChosen && 'incident', tabindex: isChosen && -1 },
      html('div.title', {},
        html('h3', {}, headline(stall, fault(stall, report))),
        html('span.badge', {}, 'stall'),
        incident && html('a', { href: linkToIncident(incident, report) }, `Incident ${incident.id}`),
        (!incident || incident.times > 1) && html('span.quiet.when', {}, `for ${duration(stall.seconds)}`)),
      html('p.message', {}, prose(stall.message)),
      incident && explanation(incident),
      chain(stall, report),
      incident && damage(incident, report),
      stacks(stall, i === 0 && !report.findings.some((finding) => finding.active), when === 'now'),
      incident && html('details.others.worst', { 'data-key': 'worst' },
        html('summary', {}, 'At its worst'),
        html('p.message', {}, prose(incident.stall.message)),
        chain(incident.stall, report),
        stacks(incident.stall, false, false)));
  };
  return report.stalls.length > 0 && [html('div.heading', {}, html('h2', {}, `Held up ${when}`)), report.stalls.map(card)];
}
