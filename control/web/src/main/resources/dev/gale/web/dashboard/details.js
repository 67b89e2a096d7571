import { html, useState } from './preact.js';
import { galePath, useData } from './api.js';
import { time } from './format.js';
import { Filter, Loaded, Table } from './parts.js';

export function Errors({ topology }) {
  const errors = useData(galePath(topology.id, '/errors'), { live: true });
  return html`<section class="card"><${Loaded} from=${errors}>${(all) => all.length === 0
    ? html`<p class="empty">No component has reported an error.</p>`
    : [...all].sort((a, b) => b.millis - a.millis).map((error) => html`
      <details class="error" key=${error.component + error.millis}>
        <summary>
          <strong>${error.component}</strong> <span class="bad">${error.stackTrace.split('\n')[0]}</span>
          <span class="muted"> ${time(error.millis)} on ${error.worker}</span>
        </summary>
        <pre>${error.stackTrace}</pre>
      </details>`)}<//></section>`;
}

const settingColumns = [
  { title: 'Setting', text: true, value: (row) => row.key, show: (key) => html`<code>${key}</code>` },
  { title: 'Value', text: true, value: (row) => JSON.stringify(row.value), show: (value) => html`<code>${value}</code>` },
  { title: 'Component', text: true, value: (row) => row.component },
  { title: 'From', text: true, value: (row) => row.origin },
];

export function Config({ topology }) {
  const config = useData(galePath(topology.id, '/config'));
  const [filter, setFilter] = useState('');
  const [withDefaults, setWithDefaults] = useState(false);
  const isShown = (row) => (filter
    ? `${row.key} ${row.component} ${row.origin}`.toLowerCase().includes(filter)
    : withDefaults || row.origin !== 'defaults.yaml');
  return html`<section class="card">
    <div class="bar">
      <${Filter} label="Search all settings" onChange=${setFilter} />
      <label class="inline"><input type="checkbox" onChange=${(e) => setWithDefaults(e.target.checked)} /> Show defaults</label>
    </div>
    <${Loaded} from=${config}>${(rows) => html`<${Table} columns=${settingColumns} rows=${rows.filter(isShown)} empty="None matches." />`}<//>
  </section>`;
}
