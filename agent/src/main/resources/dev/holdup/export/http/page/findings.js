// The findings: what is wrong, the line to fix, and the evidence.
import { cycle } from './cycle.js';
import { html } from './dom.js';
import { between, count, keyOf, linkTo, name, plural } from './format.js';

/** Worst first. */
const TITLES = {
  deadlock: 'Deadlock',
  lock_leak: 'Lock never unlocked',
  permit_leak: 'Permit leak',
  unmatched_release: 'Unmatched release',
  long_hold: 'Long hold',
  lock_order: 'Opposite lock orders',
};
const OPEN_CARDS = 2;
const FRAMES_AFTER_SITE = 2;

export function activeFindings(report) {
  const rank = (finding) => Object.keys(TITLES).indexOf(finding.type) + (finding.confidence === 'confirmed' ? 0 : 100);
  return report.findings.filter((finding) => finding.active).sort((a, b) => rank(a) - rank(b) || a.id - b.id);
}

export function findings(report) {
  const active = activeFindings(report);
  const past = report.findings.filter((finding) => !finding.active);
  return [
    html('div.heading', {}, html('h2', {}, 'Findings ', active.length > 0 && html('span.quiet', {}, `${count(active.length)} active`))),
    active.length === 0 && html('div.card.clear', { 'data-key': 'clear' },
      html('strong', {}, past.length > 0 ? 'Nothing is wrong now' : 'Nothing found'),
      html('p.quiet', {}, 'A leaked permit, an unmatched release, a stuck lock or a deadlock will appear here, with the line to fix.')),
    active.map((finding, i) => card(finding, report, i < OPEN_CARDS)),
    past.length > 0 && html('details.past', {},
      html('summary', {}, `${plural(past.length, 'finding')} no longer active`),
      past.map((finding) => card(finding, report, false))),
  ];
}

function card(finding, report, open) {
  const { threads = [], locks = [], stacks = [], candidates = [], holderStack = [] } = finding;
  const drawn = finding.type === 'deadlock' && threads.length > 0 && threads.length === locks.length;
  const listed = report.locks.some((lock) => keyOf(lock) === keyOf(finding));
  const state = finding.active ? finding.confidence : 'inactive';
  const titleOfStack = (i) => (drawn ? ['Where ', html('bdi', {}, threads[i]), ' waits'] : `Order ${i + 1}`);
  return html(`article.card.finding.${state}`, { 'data-key': finding.id },
    html('div.title', {},
      html('h3', {}, TITLES[finding.type] ?? finding.type),
      html('span.badge', {}, state),
      listed ? html('a', { href: linkTo(finding) }, name(finding.lock)) : name(finding.lock),
      html('span.quiet.when', { title: finding.firstSeen }, `found ${between(finding.firstSeen, report.time)} ago`)),
    html('div.account', {},
      html('p.site', {}, name(finding.site)),
      drawn && cycle(finding),
      html('p.message', {}, finding.message)),
    html('div.evidence', {},
      stacks.length + candidates.length === 0 && stack('Stack', finding.stack, finding.site, open),
      stacks.map((frames, i) => stack(titleOfStack(i), frames, finding.site, open && i < 2)),
      candidates.map((one, i) => stack([`Candidate ${finding.type === 'permit_leak' ? 'acquire' : 'release'}, seen ${plural(one.count, 'time')}: `, name(one.site)], one.stack, one.site, open && i === 0)),
      stack('Where the holder is now', holderStack, finding.site, open)));
}

/** The frames down to just below the site, and the rest on request. */
function stack(title, frames, site, open) {
  const guilty = frames.indexOf(site);
  const enough = guilty < 0 ? 6 : guilty + 1 + FRAMES_AFTER_SITE;
  const cut = frames.length > enough + 2 ? enough : frames.length;
  const list = (from, to) => html('ol.frames', {}, frames.slice(from, to).map((frame, i) =>
    html('li', {}, from + i === guilty ? html('mark', {}, name(frame)) : name(frame))));
  return frames.length > 0 && html('details.stack', { open },
    html('summary', {}, title),
    html('div.trace', {},
      list(0, cut),
      cut < frames.length && html('details', {}, html('summary', {}, `${frames.length - cut} more frames`), list(cut))));
}
