// Usage: node variables.test.cjs DASHBOARD_FOLDER PROMETHEUS_URL, where Prometheus has scraped metrics.txt as job "shop".
const assert = require('node:assert/strict');
const { readFileSync } = require('node:fs');
const { test } = require('node:test');
const grafana = require('./grafana.cjs');

const [folder, prometheus] = process.argv.slice(2);
const FOLDED = 'b.Folded.permits';
const SCALA = 'c.Cache.c$datasource$job$instance$kind$Cache$$lock';
const ABSENT = 'd.Quiet.lock';

const read = (uid) => JSON.parse(readFileSync(`${folder}/${uid}.json`, 'utf8'));
const chosen = (page, label) => String(page.variable(label).value);
const options = (page, label) => page.variable(label).options.map(({ value }) => value);

/** Opens a dashboard with values for the variables of these labels, and refreshes it. */
function choose(dashboard, values) {
  const given = dashboard.templating.list.filter(({ label }) => label in values);
  return visit(dashboard, given.map(({ name, label }) => [`var-${name}`, values[label]]));
}

async function visit(dashboard, search) {
  const page = await grafana.open(dashboard, search, prometheus);
  await page.refresh();
  return page;
}

for (const uid of ['holdup-overview', 'holdup-lock']) {
  const dashboard = read(uid);
  const targets = [...dashboard.panels.flatMap((panel) => panel.targets ?? []), ...dashboard.annotations.list];

  test(`${uid} lists the names that have series or findings`, async () => {
    assert.deepEqual(options(await choose(dashboard, {}), 'Lock'), ['a.First.lock', FOLDED, SCALA, 'other']);
  });

  for (const [lock, site] of [[FOLDED, 'b.Folded.run'], [SCALA, 'c.Cache.load'], [ABSENT]]) {
    test(`${uid} shows the findings of ${lock} and no other`, async () => {
      const page = await choose(dashboard, { Lock: lock });
      const [target] = dashboard.panels.find(({ title }) => title === 'Active findings').targets;
      assert.equal(chosen(page, 'Lock'), lock);
      assert.deepEqual((await page.run(page.expr(target))).map(({ metric }) => metric.site), site ? [site] : []);
    });
  }

  test(`${uid} keeps a job and an instance that are gone`, async () => {
    const page = await choose(dashboard, { Job: 'old', Instance: 'gone:9464', Lock: FOLDED });
    assert.deepEqual(['Job', 'Instance', 'Lock'].map((label) => chosen(page, label)), ['old', 'gone:9464', FOLDED]);
  });

  test(`${uid} fills in every query and leaves the dollars of a name alone`, async () => {
    const page = await choose(dashboard, { Lock: SCALA });
    for (const target of targets) {
      const expr = page.expr(target).replaceAll('\\\\', '');
      assert.equal(expr.includes(`"${SCALA}"`), target.expr.includes('lock='), expr);
      assert.doesNotMatch(expr.replaceAll(SCALA, ''), /\$(?!__)/);
    }
  });

  for (const lock of [FOLDED, SCALA, ABSENT]) {
    test(`${uid} has links that lead to ${lock}`, async () => {
      const row = { job: 'shop', instance: 'gone:9464', lock };
      const page = await choose(dashboard, { Job: row.job, Instance: row.instance, Lock: lock });
      const clicked = { __data: { value: { fields: row } }, __field: { value: { labels: row } } };
      const links = (owner) => new Set(JSON.stringify(owner).match(/\/d\/[^"]+/g));
      assert.ok(links(dashboard.panels).size);
      for (const link of links(dashboard)) {
        const url = new URL(page.interpolate(link, clicked), prometheus);
        const next = await visit(read(url.pathname.slice('/d/'.length)), url.search);
        assert.deepEqual([chosen(next, 'Job'), chosen(next, 'Instance')], [row.job, row.instance], link);
        if (links(dashboard.panels).has(link)) {
          assert.equal(chosen(next, 'Lock'), lock, link);
        }
      }
    });
  }
}

for (const [lock, kind] of [[FOLDED, 'semaphore'], [SCALA, 'reentrant_lock']]) {
  test(`holdup-lock lists the kind of ${lock}`, async () => {
    assert.deepEqual(options(await choose(read('holdup-lock'), { Lock: lock }), 'Kind'), [kind]);
  });
}
