import { html } from './preact.js';
import { useData } from './api.js';
import { count, duration, matches, millis, rate } from './format.js';
import { Health, ageOf, rankOf, toneOf, wordsFor } from './health.js';
import { Filter, Lag, Loaded, Status, Tile, alarming } from './parts.js';
import { topologyLink, useParameter, useTitle } from './route.js';
import { SubmitJar } from './submit.js';
import { Table } from './table.js';

/** A value is null where there is a gap. */
function Trend({ values = [] }) {
  const top = Math.max(...values, 1);
  const steps = values.map((value, i) => (value == null
    ? ''
    : `${values[i - 1] == null ? 'M' : 'L'}${2 * (30 - values.length + i)},${17 - (15 * value) / top}`));
  return html`<svg class="trend minor" viewBox="0 0 60 18"><path d=${steps.join('')} /></svg>`;
}

const health = (rank, t) => html`
  <${Health} verdict=${t.health} />
  ${!['ACTIVE', 'UNKNOWN'].includes(t.status) && html`<span class="on-phone"> <${Status} status=${t.status} /></span>`}
  ${toneOf(t.health) !== 'good' && html`<div class="reason">${t.health.reason}</div>`}
  ${t.isStale && html`<div class="reason">${ageOf(t)}</div>`}`;

const columns = [
  { title: 'Name', kind: 'name', value: (t) => t.name, show: (name, t) => html`<a href=${topologyLink(t.id)}>${name}</a>` },
  { title: 'Health', kind: 'text', value: (t) => `${rankOf(t.health)} ${t.name}`, show: health },
  { title: 'Status', kind: 'text', isMinor: true, value: (t) => t.status, show: (status) => html`<${Status} status=${status} />` },
  { title: 'Bottleneck', kind: 'name', isMinor: true, value: (t) => t.bottleneck },
  { title: 'Emitted', value: (t) => t.emitRate, show: (value, t) => html`<${Trend} values=${t.trend} /><span class="beside">${rate(value)}</span>` },
  { title: 'Acked', isMinor: true, value: (t) => t.ackRate, show: rate },
  { title: 'Failing', isMinor: true, value: (t) => t.failRate, show: alarming(rate) },
  { title: 'Failed', isMinor: true, value: (t) => t.failed, show: count },
  { title: 'Latency', isMinor: true, value: (t) => t.ackMillis, show: millis },
  { title: 'Kafka lag', isMinor: true, value: (t) => t.lag, show: (lag, t) => html`<${Lag} topology=${t} />` },
  { title: 'Workers', isMinor: true, value: (t) => t.workers, show: count },
  { title: 'Uptime', isMinor: true, value: (t) => t.uptime, show: duration },
];

const withTone = (topologies, tone) => topologies.filter((t) => toneOf(t.health) === tone).length;

function Tiles({ all }) {
  const present = all.filter((t) => !t.isStale);
  const sum = (key) => (all.length > 0 && present.length === 0 ? null : present.reduce((total, t) => total + t[key], 0));
  const counted = (label, tone) => html`<${Tile} label=${label} tone=${withTone(all, tone) > 0 ? tone : ''}>${withTone(all, tone)}<//>`;
  return html`<div class="tiles">
    <${Tile} label="Healthy or idle">${withTone(all, 'good')} of ${all.length}<//>
    ${counted('In trouble', 'bad')}
    ${counted('Backed up', 'warn')}
    <${Tile} label="Emitted by spouts">${rate(sum('emitRate'))}<//>
    <${Tile} label="Acked">${rate(sum('ackRate'))}<//>
    <${Tile} label="Failing" tone=${sum('failRate') > 0 ? 'bad' : ''}>${rate(sum('failRate'))}<//>
  </div>`;
}

export function Overview() {
  const live = useData('api/gale/topologies', { live: true, isInTitle: true });
  const [filter, setFilter] = useParameter('filter');
  const troubled = withTone(live.data ?? [], 'bad');
  useTitle(live.error ? 'No answer' : troubled > 0 && `${troubled} in trouble`, 'Topologies');
  const isShown = (t) => matches(filter, t.name, wordsFor(t.health), t.status, t.owner);
  return html`
    <div class="title"><h1>Topologies</h1><div class="buttons"><${SubmitJar} label="Submit a jar" tone="primary" /></div></div>
    <${Loaded} from=${live}>${(topologies) => html`
      ${topologies[0]?.trouble && html`<p class="banner" role="alert">${topologies[0].trouble}</p>`}
      <${Tiles} all=${topologies} />
      <section class="card">
        <div class="bar"><${Filter} label="Filter by name, health, status or owner" value=${filter} onChange=${setFilter} /></div>
        <${Table} columns=${columns} rows=${topologies.filter(isShown)} sortBy="Health" keyOf=${(t) => t.id}
          classOf=${(t) => (t.isStale ? 'old' : '')}
          empty=${topologies.length ? 'None matches.' : 'No topology is running.'} />
      </section>`}<//>`;
}
