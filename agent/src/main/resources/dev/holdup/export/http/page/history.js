// The last five minutes: what the agent remembers, then one sample for each report.
import { keyOf, refusals, waited } from './format.js';

const WINDOW_MILLIS = 5 * 60_000;

let samples = [];

export function restart(reports) {
  samples = [];
  reports.forEach(remember);
}

export function remember(report) {
  const time = Date.parse(report.time);
  const locks = new Map(report.locks.map((lock) => [keyOf(lock), {
    acquisitions: lock.acquisitions,
    refused: lock.refused ?? refusals(lock), // The agent's samples have the sum already.
    waited: waited(lock),
    waiters: lock.waiters,
    used: lock.permits?.used,
    limit: lock.permits?.limit,
  }]));
  samples = samples.filter((old) => old.time >= time - WINDOW_MILLIS && old.time < time - 500);
  samples.push({ time, locks });
}

/** A gauge of one lock as [time, value] pairs. */
export function levels(key, field) {
  return samples.map(({ time, locks }) => [time, locks.get(key)?.[field]]).filter(([, value]) => value !== undefined);
}

/** The time axis that all of one lock's charts share: the whole minutes that cover its samples. */
export function axis(key, now) {
  const first = samples.find(({ locks }) => locks.has(key))?.time ?? now;
  return { now, minutes: Math.max(1, Math.ceil((now - first) / 60_000)) };
}

/** A counter of one lock as its growth per second. */
export function rates(key, field) {
  const totals = levels(key, field);
  return totals.slice(1).map(([time, total], i) => [time, Math.max(0, total - totals[i][1]) * 1000 / (time - totals[i][0])]);
}
