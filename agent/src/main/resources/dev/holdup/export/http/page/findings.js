// The findings: what is wrong, the line to fix, and the evidence.
import { linkTo, linkToIncident } from './address.js';
import { cycle } from './cycle.js';
import { html } from './dom.js';
import { ago, count, duration, keyOf, kindName, moment, name, plural, prose, short } from './format.js';
import { stack } from './stack.js';
import { TYPES } from './types.js'; // The agent makes this file from FindingType.

const OPEN_CARDS = 2;

/** A type from a later release is shown by its label, and first, since it may be serious. */
export function typeOf(finding) {
  return TYPES.find(({ label }) => label === finding.type)
    ?? { rank: 0, title: finding.type, pastTense: 'It was active', traits: [], unknown: true };
}

export function activeFindings(report) {
  const rank = (finding) => typeOf(finding).rank + (finding.confidence === 'confirmed' ? 0 : 100);
  return report.findings.filter((finding) => finding.active).sort((a, b) => rank(a) - rank(b) || a.id - b.id);
}

export function findings(report, when) {
  const active = activeFindings(report);
  const past = report.findings.filter((finding) => !finding.active);
  const { unwatched } = report.agent;
  const held = report.stalls.length > 0 || report.incidents.some(({ ended }) => !ended);
  const last = !held && report.incidents.length > 0 && lastIncident(report, when);
  return [
    html('div.heading', {}, html('h2', {}, 'Findings ', active.length > 0 && html('span.quiet', {}, `${count(active.length)} active`))),
    active.length === 0 && (held || when !== 'now'
      ? html('p.card.calm.quiet', {}, 'None active. ', last)
      : html('div.card.clear', { 'data-key': 'clear' },
        html('strong', {}, past.length > 0 || last ? 'Nothing is wrong now' : 'Nothing found'),
        html('p.quiet', {}, last || 'A stall, a leaked permit, an unmatched release, a stuck lock or a deadlock will appear here, with the line to fix.'))),
    active.map((finding, i) => card(finding, report, when, i < OPEN_CARDS)),
    unwatched.length > 0 && html('p.notice', {}, 'Not watched, by the option ', html('code', {}, 'kinds'), `: ${unwatched.map(kindName).join(', ')}.`),
    past.length > 0 && html('details.past', {},
      html('summary', {}, `${plural(past.length, 'finding')} no longer active`),
      past.map((finding) => card(finding, report, when, false))),
  ];
}

function lastIncident(report, when) {
  const last = report.incidents.reduce((a, b) => (Date.parse(b.ended) > Date.parse(a.ended) ? b : a));
  return [
    html('a', { href: linkToIncident(last, report) }, 'The last incident'),
    ` ended ${ago(last.ended, report, when)}, at ${moment(last.ended, report.time)}, after ${duration(last.seconds)} at `, short(last.lock), '.',
  ];
}

function card(finding, report, when, open) {
  const { active, threads = [], locks = [] } = finding;
  const type = typeOf(finding);
  const drawn = type.traits.includes('cycle') && threads.length > 0 && threads.length === locks.length;
  const listed = report.locks.some((lock) => keyOf(lock) === keyOf(finding));
  const state = active ? finding.confidence : 'inactive';
  const time = active ? finding.firstSeen : finding.lastSeen;
  const account = [drawn && cycle(finding), html('p.message', {}, prose(finding.message))];
  return html(`article.card.finding.${state}`, { 'data-key': finding.id },
    html('div.title', {},
      html('h3', {}, type.title),
      html('span.badge', {}, state),
      listed ? html('a', { href: linkTo(finding) }, name(finding.lock)) : name(finding.lock),
      html('span.quiet.when', { title: time }, `${active ? 'found' : 'ended'} ${ago(time, report, when)}`)),
    html('div.account', {},
      html('p.site', {}, name(finding.site)),
      active ? account : [
        html('p.message', {}, `${type.pastTense}. It was found at ${moment(finding.firstSeen, report.time)}, and last seen at ${moment(finding.lastSeen, report.time)}.`),
        html('details', {}, html('summary', {}, 'What it said then'), account),
      ]),
    evidence(finding, drawn, active && when === 'now', open));
}

function evidence(finding, drawn, present, open) {
  const { threads = [], stacks = [], candidates = [], holderStack = [], applicationFrames: own } = finding;
  const { traits, unknown } = typeOf(finding);
  const waiters = traits.includes('stacks_are_waiters');
  const call = traits.includes('candidates_are_acquires') ? 'acquire' : unknown ? 'call' : 'release';
  const titleOfStack = (i) => {
    if (waiters) return present ? 'Where others wait' : 'Where others waited';
    return drawn ? ['Where ', html('bdi', {}, threads[i]), present ? ' waits' : ' waited'] : `${unknown ? 'Stack' : 'Order'} ${i + 1}`;
  };
  return html('div.evidence', {},
    (waiters || stacks.length + candidates.length === 0) && stack('Stack', finding.stack, finding.site, open, own),
    stack(present ? 'Where the holder is now' : 'Where the holder was', holderStack, finding.site, open, own),
    stacks.map((frames, i) => stack(titleOfStack(i), frames, finding.site, open && !waiters && i < 2, own)),
    candidates.map((one, i) => stack([`Candidate ${call}, seen ${plural(one.count, 'time')}: `, name(one.site)], one.stack, one.site, open && i === 0, own)));
}
