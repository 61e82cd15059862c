// Gets the agent's answers: from the agent itself, or from the page if that was saved with them.
import { refusals } from './format.js';

const element = document.getElementById('saved');
const answers = element && JSON.parse(element.textContent);

export const saved = Boolean(answers);

/** Why the agent gave no answer: a status for the header, and a message that says what to do. */
export class Trouble extends Error {
  constructor(status, message, wantsToken = false) {
    super(message);
    Object.assign(this, { status, wantsToken });
  }
}

/** A proxy's way to say that nothing answers behind it. */
const NO_UPSTREAM = [502, 504];

/** The reader's token, and whether the agent has ever taken it. */
let token;

export function useToken(text) {
  token = { header: { Authorization: `Basic ${btoa(String.fromCharCode(...new TextEncoder().encode(`:${text}`)))}` }, taken: false };
}

function silence(reason) {
  return new Trouble('Offline', `The agent does not answer (${reason}). The JVM may have ended, or the agent was detached.`);
}

/** Undefined for what a saved page does not have. */
export async function get(path) {
  if (saved) return answers[path]?.trim();
  const offered = token;
  // The first header makes the agent refuse in a way that opens no dialog of the browser's.
  const headers = { 'X-Requested-With': 'Holdup', ...offered?.header };
  // A browser refuses to fetch a relative address if the page's own has a password in it.
  const [{ ok, status }, text] = await fetch(new URL(path, location.origin + location.pathname), { headers, signal: AbortSignal.timeout(10_000) })
    .then(async (reply) => [reply, (await reply.text()).trim()])
    .catch((error) => { throw silence(error.message); });
  if (status === 401) {
    throw new Trouble('Locked', offered?.taken === false ? 'The agent refused that token. It wants the one that its token-file had when it started.' : 'The agent asks for its token, which may have changed.', true);
  }
  if (status === 403) throw new Trouble('Locked', text);
  if (NO_UPSTREAM.includes(status)) throw silence(`status ${status}`);
  if (!ok) throw new Trouble('Failing', `The page’s request got status ${status}: ${text.slice(0, 300)}`);
  if (offered) offered.taken = true;
  return text;
}

/** With the fields filled in that a report saved by an earlier release lacks. */
export async function getReport() {
  const report = JSON.parse(await get('api/report'));
  report.stalls ??= [];
  report.incidents ??= [];
  report.agent.unwatched ??= [];
  for (const lock of report.locks) {
    lock.holders ??= lock.holding.length;
    lock.waitingSeconds ??= lock.oldestWaitSeconds;
    lock.lastMinute ??= { waitSeconds: lock.waits.seconds + lock.waitingSeconds, refused: refusals(lock) };
  }
  return report;
}
