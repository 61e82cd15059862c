// The findings: what is wrong, the line to fix, and the evidence.
import { cycle } from './cycle.js';
import { html } from './dom.js';
import { KINDS, between, clock, count, keyOf, linkTo, name, plural } from './format.js';
import { stack } from './stack.js';

/** Worst first: each type's title, and what is said of one that is over. */
const TYPES = {
  deadlock: ['Deadlock', 'Threads waited for each other'],
  lock_leak: ['Lock never unlocked', 'A thread ended without unlocking'],
  permit_leak: ['Permit leak', 'Permits were out for too long'],
  unmatched_release: ['Unmatched release', 'A release had no acquire'],
  long_hold: ['Long hold', 'The lock was held for long while others wanted it'],
  lock_order: ['Opposite lock orders', 'Locks were taken in opposite orders'],
};
const OPEN_CARDS = 2;

export function activeFindings(report) {
  const rank = (finding) => Object.keys(TYPES).indexOf(finding.type) + (finding.confidence === 'confirmed' ? 0 : 100);
  return report.findings.filter((finding) => finding.active).sort((a, b) => rank(a) - rank(b) || a.id - b.id);
}

export function findings(report, when) {
  const active = activeFindings(report);
  const past = report.findings.filter((finding) => !finding.active);
  const { unwatched } = report.agent;
  return [
    html('div.heading', {}, html('h2', {}, 'Findings ', active.length > 0 && html('span.quiet', {}, `${count(active.length)} active`))),
    active.length === 0 && (report.stalls.length > 0 || when !== 'now'
      ? html('p.card.calm.quiet', {}, 'None active.')
      : html('div.card.clear', { 'data-key': 'clear' },
        html('strong', {}, past.length > 0 ? 'Nothing is wrong now' : 'Nothing found'),
        html('p.quiet', {}, 'A stall, a leaked permit, an unmatched release, a stuck lock or a deadlock will appear here, with the line to fix.'))),
    active.map((finding, i) => card(finding, report, when, i < OPEN_CARDS)),
    unwatched.length > 0 && html('p.notice', {}, 'Not watched, by the option ', html('code', {}, 'kinds'), `: ${unwatched.map((kind) => KINDS[kind]).join(', ')}.`),
    past.length > 0 && html('details.past', {},
      html('summary', {}, `${plural(past.length, 'finding')} no longer active`),
      past.map((finding) => card(finding, report, when, false))),
  ];
}

function card(finding, report, when, open) {
  const { active, threads = [], locks = [] } = finding;
  const [title, pastTense] = TYPES[finding.type] ?? [finding.type, 'It was active'];
  const drawn = finding.type === 'deadlock' && threads.length > 0 && threads.length === locks.length;
  const listed = report.locks.some((lock) => keyOf(lock) === keyOf(finding));
  const state = active ? finding.confidence : 'inactive';
  const time = active ? finding.firstSeen : finding.lastSeen;
  const account = [drawn && cycle(finding), html('p.message', {}, finding.message)];
  return html(`article.card.finding.${state}`, { 'data-key': finding.id },
    html('div.title', {},
      html('h3', {}, title),
      html('span.badge', {}, state),
      listed ? html('a', { href: linkTo(finding) }, name(finding.lock)) : name(finding.lock),
      html('span.quiet.when', { title: time }, `${active ? 'found' : 'ended'} ${between(time, report.time)} ${when === 'now' ? 'ago' : 'earlier'}`)),
    html('div.account', {},
      html('p.site', {}, name(finding.site)),
      active ? account : [
        html('p.message', {}, `${pastTense}. It was found at ${clock(finding.firstSeen)}, and last seen at ${clock(finding.lastSeen)}.`),
        html('details', {}, html('summary', {}, 'What it said then'), account),
      ]),
    evidence(finding, drawn, active && when === 'now', open));
}

function evidence(finding, drawn, present, open) {
  const { threads = [], stacks = [], candidates = [], holderStack = [], applicationFrames: own } = finding;
  const waiters = finding.type === 'long_hold';
  const titleOfStack = (i) => {
    if (waiters) return present ? 'Where others wait' : 'Where others waited';
    return drawn ? ['Where ', html('bdi', {}, threads[i]), present ? ' waits' : ' waited'] : `Order ${i + 1}`;
  };
  return html('div.evidence', {},
    (waiters || stacks.length + candidates.length === 0) && stack('Stack', finding.stack, finding.site, open, own),
    stack(present ? 'Where the holder is now' : 'Where the holder was', holderStack, finding.site, open, own),
    stacks.map((frames, i) => stack(titleOfStack(i), frames, finding.site, open && !waiters && i < 2, own)),
    candidates.map((one, i) => stack([`Candidate ${finding.type === 'permit_leak' ? 'acquire' : 'release'}, seen ${plural(one.count, 'time')}: `, name(one.site)], one.stack, one.site, open && i === 0, own)));
}
