// Gets the agent's answers: from the agent itself, or from the page if that was saved with them.
import { refusals } from './format.js';

const element = document.getElementById('saved');
const answers = element && JSON.parse(element.textContent);

export const saved = Boolean(answers);

/** The agent answers, and wants a token that the page does not have. */
export class Unauthorized extends Error {}

/** The agent answers, but not to this user or under this address. Its message says what to do. */
export class Refused extends Error {}

// This header makes the agent refuse in a way that opens no dialog of the browser's.
const headers = { 'X-Requested-With': 'Holdup' };

export function useToken(token) {
  headers.Authorization = `Basic ${btoa(String.fromCharCode(...new TextEncoder().encode(`:${token}`)))}`;
}

/** Undefined for what a saved page does not have. */
export async function get(path) {
  if (saved) return answers[path]?.trim();
  // A browser refuses to fetch a relative address if the page's own has a password in it.
  const reply = await fetch(new URL(path, location.origin + location.pathname), { headers, signal: AbortSignal.timeout(10_000) });
  if (reply.status === 401) throw new Unauthorized();
  if (reply.status === 403) throw new Refused((await reply.text()).trim());
  if (!reply.ok) throw new Error((await reply.text()).trim());
  return reply.text();
}

/** With the fields filled in that a report saved by an earlier release lacks. */
export async function getReport() {
  const report = JSON.parse(await get('api/report'));
  report.stalls ??= [];
  report.agent.unwatched ??= [];
  for (const lock of report.locks) {
    lock.holders ??= lock.holding.length;
    lock.waitingSeconds ??= lock.oldestWaitSeconds;
    lock.lastMinute ??= { waitSeconds: lock.waits.seconds + lock.waitingSeconds, refused: refusals(lock) };
  }
  return report;
}
