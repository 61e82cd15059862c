// The stalls: each as its sentence, its chain from the waiters to the root, and the threads' stacks.
import { html } from './dom.js';
import { count, duration, heldBy, keyOf, kindName, linkTo, method, name, plural, short } from './format.js';
import { stack } from './stack.js';

const DATED_SECONDS = 2;

export function headline({ waiters, chain }) {
  return chain[0].waiters > 0 ? `${count(waiters)} waiting` : 'Callers refused';
}

export function stalls(report, when) {
  const listed = new Set(report.locks.map(keyOf));
  return report.stalls.length > 0 && [
    html('div.heading', {}, html('h2', {}, `Held up ${when}`)),
    report.stalls.map((stall, i) => card(stall, listed, i === 0 && !report.findings.some((finding) => finding.active))),
  ];
}

function card(stall, listed, open) {
  const { chain, branches, root } = stall;
  const label = (link) => (listed.has(keyOf(link)) ? html('a', { href: linkTo(link) }, short(link.lock)) : short(link.lock));
  const stacks = (groups, doing, opened) => groups.map((group) => stack([threads(group), ` ${doing}`, group.ageSeconds >= DATED_SECONDS && `, ${duration(group.ageSeconds)} ago`], group.stack, group.site, opened));
  const others = [
    ...stacks(root.groups.slice(1), 'at the root', false),
    ...chain.flatMap((link) => stacks(link.groups, `waiting for ${link.kind === 'future' ? 'a future' : link.lock}`, false)),
  ];
  return html('article.card.stall', { 'data-key': keyOf(chain[0]) },
    html('div.title', {}, html('h3', {}, headline(stall)), html('span.badge', {}, 'stall'), html('span.quiet.when', {}, `for ${duration(stall.seconds)}`)),
    html('p.message', {}, stall.message),
    html('ol.chain', {}, chain.map((link) => step(link, label(link))), end(root)),
    branches.length > 0 && html('p.quiet', {}, 'Behind the same root: ', branches.map((link, i) => [i > 0 && ', ', label(link), ` (${demand(link)})`])),
    stacks(root.groups.slice(0, 1), 'at the root', open),
    others.length > 0 && html('details.others', {}, html('summary', {}, plural(others.length, 'more stack')), others));
}

function demand({ waiters, refused }) {
  return [waiters > 0 && `${count(waiters)} waiting`, refused > 0 && `${count(refused)} refused`].filter(Boolean).join(', ');
}

function step(link, label) {
  const holders = link.holders > 0 ? `${link.guessed ? 'likely ' : ''}${heldBy(link.kind)} ${count(link.holders)}` : 'held by';
  return html('li', {},
    html('div.link', {},
      html('small', {}, `${kindName(link.kind)} · `, html('b', {}, demand(link))),
      label,
      link.site !== 'unknown' && html('small', {}, 'in ', method(link.site))),
    html('div.lead', {}, html('span', {}, holders)));
}

function end(root) {
  return html('li', {}, html('div.link.root', {},
    html('small', {}, 'root · ', html('b', {}, root.state)),
    root.count === 1 ? html('bdi', {}, root.threads[0]) : root.count > 1 && plural(root.count, 'thread'),
    root.site !== 'unknown' && html('small', {}, 'in ', method(root.site))));
}

function threads(group) {
  if (group.threads.length === 0) return 'The acquire';
  return [html('bdi', {}, group.threads[0]), group.count > 1 && ` and ${count(group.count - 1)} more with this stack,`];
}
