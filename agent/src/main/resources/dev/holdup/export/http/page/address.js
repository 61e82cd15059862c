// Keeps the chosen lock or incident in the address. The page's own choice of a lock is there too, so
// that it can be shared, but it is marked in the history entry and goes on following the worst lock.
import { keyOf } from './format.js';

export function linkTo(lock) {
  return `#${new URLSearchParams({ lock: keyOf(lock) })}`;
}

/** Each run of the agent numbers its incidents from 1, so an address names the run too. */
export function runOf(report) {
  return String(Date.parse(report.started));
}

export function linkToIncident({ id }, report) {
  return `#${new URLSearchParams({ incident: id, run: runOf(report) })}`;
}

/** What the reader has chosen: { lock }, which is its key, or { incident, run }, or nothing. */
export function chosen() {
  return history.state?.automatic ? {} : Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

export function follow(lock) {
  const hash = lock ? linkTo(lock) : '';
  if (hash !== location.hash) history.replaceState({ automatic: true }, '', hash || '#');
}

/** An incident's card is there only at its own address, so the browser cannot be left to scroll back to it. */
function ownScrolling() {
  const own = chosen().incident !== undefined;
  history.scrollRestoration = own ? 'manual' : 'auto';
  return own;
}

/** Calls back with whether to bring the choice into view. Going back to a lock leaves that to the browser. */
export function onChoice(listener) {
  document.addEventListener('click', (event) => {
    const href = event.target.closest('a')?.getAttribute('href');
    if (!href?.startsWith('#') || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (href !== location.hash || history.state?.automatic) history.pushState({ automatic: false }, '', href);
    ownScrolling();
    listener(true);
  });
  addEventListener('popstate', () => {
    const typed = history.state === null;
    if (typed) history.replaceState({ automatic: false }, '');
    listener(ownScrolling() || typed);
  });
  if (history.state === null) history.replaceState({ automatic: false }, '');
  ownScrolling();
}
