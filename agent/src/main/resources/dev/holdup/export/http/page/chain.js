// A stall's chain from the waiters to the root, and its threads' stacks: as it stands, or as it was.
import { linkTo } from './address.js';
import { html } from './dom.js';
import { count, duration, heldBy, keyOf, kindName, method, plural, short } from './format.js';
import { stack } from './stack.js';

const DATED_SECONDS = 2;

export function chain({ chain: links, branches, root }, report) {
  const label = (link) => (report.locks.some((lock) => keyOf(lock) === keyOf(link)) ? html('a', { href: linkTo(link) }, short(link.lock)) : short(link.lock));
  return [
    html('ol.chain', {}, links.map((link) => step(link, label(link))), end(root)),
    branches.length > 0 && html('p.quiet', { 'data-key': 'branches' }, 'Behind the same root: ', branches.map((link, i) => [i > 0 && ', ', label(link), ` (${demand(link)})`])),
    root.traceId && html('p.quiet', { 'data-key': 'trace' }, 'The root’s trace: ', html('code.id', {}, root.traceId)),
  ];
}

export function stacks({ chain: links, root }, open, present) {
  const age = ({ ageSeconds }) => ageSeconds >= DATED_SECONDS && `, ${duration(ageSeconds)} ${present ? 'ago' : 'earlier'}`;
  const of = (groups, doing, opened) => groups.map((group) => stack([threads(group), ` ${doing}`, age(group)], group.stack, group.site, opened)).filter(Boolean);
  const others = [
    ...of(root.groups.slice(1), 'at the root', false),
    ...links.flatMap((link) => of(link.groups, `waiting for ${link.kind === 'future' ? 'a future' : link.lock}`, false)),
  ];
  return [
    of(root.groups.slice(0, 1), 'at the root', open),
    others.length > 0 && html('details.others', { 'data-key': 'others' }, html('summary', {}, plural(others.length, 'more stack')), others),
  ];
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
