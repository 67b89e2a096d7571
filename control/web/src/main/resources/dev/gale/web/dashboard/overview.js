import { html, useState } from './preact.js';
import { useData } from './api.js';
import { SubmitJar } from './actions.js';
import { count, duration, millis, rate } from './format.js';
import { Filter, Lag, Loaded, Status, Table, Tile, alarming } from './parts.js';

function Trend({ values = [] }) {
  const top = Math.max(...values, 1);
  const points = values.map((value, i) => `${2 * (30 - values.length + i)},${17 - (15 * value) / top}`);
  return html`<svg class="trend" viewBox="0 0 60 18"><polyline points=${points.join(' ')} /></svg>`;
}

const columns = [
  { title: 'Name', text: true, value: (t) => t.name, show: (name, t) => html`<a href="#/topology/${encodeURIComponent(t.id)}">${name}</a>` },
  { title: 'Status', text: true, value: (t) => t.status, show: (status) => html`<${Status} status=${status} />` },
  { title: 'Bottleneck', text: true, value: (t) => t.bottleneck, show: (id) => html`<span class="bad">${id}</span>` },
  { title: 'Emitted', value: (t) => t.emitRate, show: (value, t) => html`<${Trend} values=${t.trend} /><span class="beside">${rate(value)}</span>` },
  { title: 'Acked', value: (t) => t.ackRate, show: rate },
  { title: 'Failing', value: (t) => t.failRate, show: alarming(rate) },
  { title: 'Failed', value: (t) => t.failed, show: count },
  { title: 'Latency', value: (t) => t.ackMillis, show: millis },
  { title: 'Kafka lag', value: (t) => t.lag, show: (lag, t) => html`<${Lag} topology=${t} />` },
  { title: 'Workers', value: (t) => t.workers, show: count },
  { title: 'Uptime', value: (t) => t.uptime, show: duration },
];

export function Overview() {
  const topologies = useData('api/gale/topologies', { live: true });
  const [filter, setFilter] = useState('');
  const matches = (t) => `${t.name} ${t.status} ${t.owner}`.toLowerCase().includes(filter);
  return html`
    <div class="title"><h1>Topologies</h1><div class="buttons"><${SubmitJar} /></div></div>
    <${Loaded} from=${topologies}>${(all) => {
      const sum = (key) => all.reduce((total, t) => total + (t[key] ?? 0), 0);
      return html`
        <div class="tiles">
          <${Tile} label="Active">${all.filter((t) => t.status === 'ACTIVE').length} of ${all.length}<//>
          <${Tile} label="Emitted by spouts">${rate(sum('emitRate'))}<//>
          <${Tile} label="Acked">${rate(sum('ackRate'))}<//>
          <${Tile} label="Failing" tone=${sum('failRate') > 0 ? 'bad' : ''}>${rate(sum('failRate'))}<//>
          <${Tile} label="With a bottleneck">${all.filter((t) => t.bottleneck).length}<//>
        </div>
        <section class="card">
          <div class="bar"><${Filter} label="Filter by name, status or owner" onChange=${setFilter} /></div>
          <${Table} columns=${columns} rows=${all.filter(matches)} sortBy="Name" empty=${all.length ? 'None matches.' : 'No topology is running.'} />
        </section>`;
    }}<//>`;
}
