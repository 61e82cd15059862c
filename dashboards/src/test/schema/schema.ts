// Grafana types a panel's options and queries as "any record". This narrows them by the panel's type,
// so that a misspelt option or an unknown value is a compile error.
import type * as grafana from '@grafana/schema';
import type * as heatmap from '@grafana/schema/dist/esm/raw/composable/heatmap/panelcfg/x/HeatmapPanelCfg_types.gen';
import type * as stat from '@grafana/schema/dist/esm/raw/composable/stat/panelcfg/x/StatPanelCfg_types.gen';
import type * as table from '@grafana/schema/dist/esm/raw/composable/table/panelcfg/x/TablePanelCfg_types.gen';
import type * as timeseries from '@grafana/schema/dist/esm/raw/composable/timeseries/panelcfg/x/TimeSeriesPanelCfg_types.gen';
import type { Dataquery } from '@grafana/grafana-foundation-sdk/prometheus';

/** A type as JSON spells it: the members of string enums become plain strings. */
type Json<T> = T extends string ? `${T}` : T extends object ? { [K in keyof T]: Json<T[K]> } : T;

type Panel<Type, Options, Custom> = Omit<grafana.Panel, 'type' | 'options' | 'targets' | 'fieldConfig'> & {
  type: Type;
  options: Options;
  targets: Array<Omit<Dataquery, '_implementsDataqueryVariant'>>;
  fieldConfig: Omit<grafana.FieldConfigSource, 'defaults'> & {
    defaults: Omit<grafana.FieldConfig, 'custom' | 'links'> & { custom?: Custom; links?: Array<{ title: string; url: string }> };
  };
};

/** Grafana publishes no type for the fields that its Prometheus data source reads from an annotation. */
type Annotation = grafana.AnnotationQuery & Record<'expr' | 'step' | 'titleFormat' | 'textFormat' | 'tagKeys', string>;

export type Dashboard = Json<
  Omit<grafana.Dashboard, 'panels' | 'annotations'> & {
    annotations: { list: Annotation[] };
    panels: Array<
      | grafana.RowPanel
      | Panel<'heatmap', heatmap.Options, heatmap.FieldConfig>
      | Panel<'stat', stat.Options, never>
      | Panel<'table', table.Options, table.FieldConfig>
      | Panel<'timeseries', timeseries.Options, timeseries.FieldConfig>
    >;
  }
>;
