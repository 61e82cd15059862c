// Runs a dashboard's variables with Grafana's own packages. Only the wiring between them is ours.
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');

require('global-jsdom/register');
globalThis.matchMedia = () => ({ addEventListener() {} });
globalThis.CustomEvent = window.CustomEvent;
globalThis.IntersectionObserver = class {};
require.extensions['.css'] = () => {};

const { LoadingState } = require('@grafana/data');
const { setRunRequest } = require('@grafana/runtime');
const scenes = require('@grafana/scenes');
const { map } = require('rxjs');

// The data source without its editors, which load only in a bundler.
const part = (file) => path.join(require.resolve('@grafana/prometheus'), '..', file);
for (const editor of ['AnnotationQueryEditor', 'VariableQueryEditor']) {
  require.cache[part(`components/${editor}.cjs`)] = { loaded: true, exports: { PromVariableQueryEditor: () => null } };
}
const { PrometheusDatasource } = require(part('datasource.cjs'));

setRunRequest((_, request, query) => query(request).pipe(map(({ data }) => ({ state: LoadingState.Done, series: data }))));

/** Opens a dashboard with a link's query string, and waits for its variables. */
exports.open = async (dashboard, search, prometheus) => {
  const interpolate = (text, scoped, format) => scenes.sceneGraph.interpolate(scene, text, scoped, format);
  const source = new PrometheusDatasource({ jsonData: { cacheLevel: 'None' } }, { replace: interpolate });
  source.metadataRequest = async (route, parameters) =>
    ({ data: await (await fetch(`${prometheus}${route}?${new URLSearchParams(parameters)}`)).json() });

  const variables = dashboard.templating.list.map(({ current, multi, ...model }) => model.type === 'datasource'
    ? new scenes.TextBoxVariable({ ...model, value: 'prometheus' })
    : new scenes.QueryVariable({ ...model, ...current, isMulti: multi, defaultToAll: model.includeAll, datasource: source }));
  const scene = new scenes.EmbeddedScene({
    $timeRange: new scenes.SceneTimeRange(dashboard.time),
    $variables: new scenes.SceneVariableSet({ variables }),
    body: new scenes.SceneCanvasText({ text: '' }),
  });

  async function settle() {
    do {
      await sleep(5);
    } while (variables.some(({ state }) => state.loading));
    const failed = variables.find(({ state }) => state.error);
    if (failed) {
      throw new Error(failed.state.error);
    }
  }

  scenes.sceneUtils.syncStateFromSearchParams(scene, new URLSearchParams(search));
  scene.activate();
  await settle();
  return {
    interpolate,
    variable: (label) => variables.find(({ state }) => state.label === label).state,
    expr: (target) => source.applyTemplateVariables(target, {}).expr,
    run: async (query) => (await source.metadataRequest('/api/v1/query', { query })).data.data.result,
    refresh: () => {
      scene.state.$timeRange.onRefresh();
      return settle();
    },
  };
};
