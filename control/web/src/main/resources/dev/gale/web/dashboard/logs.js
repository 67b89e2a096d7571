import { html, useState } from './preact.js';
import { galePath, useData } from './api.js';
import { Filter, Loaded } from './parts.js';

/** The address of an error's place in the log. */
export function logLink(id, { millis, component, worker }) {
  return `#/topology/${encodeURIComponent(id)}/logs?${new URLSearchParams({ at: millis, component, worker })}`;
}

/** Flink serves only whole logs, so this one is not live. */
export function Logs({ topology }) {
  const log = useData(galePath(topology.id, '/logs'));
  const [filter, setFilter] = useState('');
  return html`<section class="card">
    <div class="bar">
      <${Filter} label="Filter the last 1,000 lines" onChange=${setFilter} />
      <div class="buttons"><button onClick=${log.reload}>Refresh</button></div>
    </div>
    <${Loaded} from=${log}>${(lines) => html`
      <div class="log"><pre>${lines.filter((line) => line.toLowerCase().includes(filter)).join('\n') || 'No lines.'}</pre></div>`}<//>
  </section>`;
}
