import { METRICS, STORE_UP } from '../../services/api/src/metrics.ts';
import { code, codes, fenced, page, paragraph, table } from './markdown.ts';

export const metricsPage = (): string =>
  page('Metrics', 'services/api/src/metrics.ts', [
    fenced('sh', 'curl http://127.0.0.1:7171/metrics'),
    paragraph(`Sexton reads these from the store, so every process reports the same values, and a restart resets
      nothing. Aggregate across processes with \`max\`. Node.js's own process metrics are served too.`),
    table(
      ['Metric', 'Labels', 'Meaning'],
      [STORE_UP, ...METRICS].map(({ name, labels = [], help }) => [code(name), codes(labels), help]),
    ),
    'The [runbook](../runbook.md) covers the alerts that are built on them.',
  ]);
