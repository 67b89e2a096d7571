import { html } from './preact.js';
import { galePath, useData } from './api.js';
import { matches } from './format.js';
import { Filter, Loaded } from './parts.js';
import { useParameter } from './route.js';
import { Table } from './table.js';

// A rebalance may come and go between two readings of the status.
const EVERY = 5000;

const code = (text) => html`<code>${text}</code>`;
const columns = [
  { title: 'Setting', kind: 'name', value: (row) => row.key, show: code },
  { title: 'Value', kind: 'name', value: (row) => row.json, show: code },
  { title: 'Component', kind: 'name', value: (row) => row.component },
  { title: 'From', kind: 'text', value: (row) => row.origin },
];

export function Config({ topology }) {
  const config = useData(galePath(topology.id, '/config'), { live: true, every: EVERY, version: topology.status });
  const [filter, setFilter] = useParameter('filter');
  const [withDefaults, setWithDefaults] = useParameter('defaults');
  const isShown = (row) => (filter
    ? matches(filter, row.key, row.component, row.origin)
    : withDefaults || row.origin !== 'defaults.yaml');
  return html`<section class="card">
    <div class="bar">
      <${Filter} label="Search all settings" value=${filter} onChange=${setFilter} />
      <label class="inline"><input type="checkbox" checked=${Boolean(withDefaults)}
        onChange=${(e) => setWithDefaults(e.target.checked && 'shown')} /> Show defaults</label>
    </div>
    <${Loaded} from=${config}>${(rows) => html`<${Table} columns=${columns} rows=${rows.filter(isShown)} empty="None matches." />`}<//>
  </section>`;
}
