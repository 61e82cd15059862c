// Keeps the chosen lock in the address. The page's own choice is there too, so that it can be
// shared, but it is marked in the history entry and goes on following the worst lock.
import { linkTo } from './format.js';

/** The key of the lock that the reader has chosen, or null. */
export function chosen() {
  return history.state?.automatic ? null : new URLSearchParams(location.hash.slice(1)).get('lock');
}

export function follow(lock) {
  const hash = lock ? linkTo(lock) : '';
  if (hash !== location.hash) history.replaceState({ automatic: true }, '', hash || '#');
}

/** Calls back with whether the reader has asked to see the lock, as going back does not. */
export function onChoice(listener) {
  document.addEventListener('click', (event) => {
    const href = event.target.closest('a')?.getAttribute('href');
    if (!href?.startsWith('#lock=') || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    history.pushState({ automatic: false }, '', href);
    listener(true);
  });
  addEventListener('popstate', () => {
    const typed = history.state === null;
    if (typed) history.replaceState({ automatic: false }, '');
    listener(typed);
  });
  if (history.state === null) history.replaceState({ automatic: false }, '');
}
