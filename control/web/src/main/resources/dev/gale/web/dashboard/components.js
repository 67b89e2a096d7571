import { html } from './preact.js';
import { count, matches, millis, rate } from './format.js';
import { Filter, Meter, alarming } from './parts.js';
import { useParameter } from './route.js';
import { Table } from './table.js';

const ofBolt = (key) => (row) => (row.isSpout ? null : row[key]);
const meter = (share) => (share == null ? '–' : html`<${Meter} share=${share} />`);
const kindOf = (row) => (row.isSpout ? 'spout' : row.leader ? `bolt, chained to ${row.leader}` : 'bolt');

const name = { title: 'Component', kind: 'name', value: (row) => row.id };
const figures = [
  { title: 'Executed', value: ofBolt('executeRate'), show: rate },
  { title: 'Emitted', value: (row) => row.emitRate, show: rate },
  { title: 'Acked', value: (row) => row.ackRate, show: rate },
  { title: 'Failed', value: (row) => row.failed, show: alarming(count) },
  { title: 'Execute time', value: ofBolt('executeMillis'), show: millis },
  { title: 'Time to ack', value: (row) => row.ackMillis, show: millis },
  { title: 'Busy', value: ofBolt('busy'), show: meter },
  { title: 'Queue', value: ofBolt('queueFill'), show: meter },
];

const classIn = (topology) => (row) => `${topology.isStale ? 'old' : ''} ${row.id === topology.health.culprit ? 'culprit' : ''}`;

export function Components({ topology }) {
  const columns = [
    name,
    { title: 'Kind', kind: 'text', isMinor: true, value: kindOf },
    { title: 'Executors', isMinor: true, value: (row) => row.executors.length },
    ...figures,
  ];
  return html`<section class="card"><${Table} columns=${columns} rows=${topology.components} classOf=${classIn(topology)} /></section>`;
}

export function Tasks({ topology }) {
  const [filter, setFilter] = useParameter('filter');
  const columns = [
    name,
    { title: 'Tasks', value: (row) => row.firstTask, show: (first, row) => (first === row.lastTask ? first : `${first}–${row.lastTask}`) },
    { title: 'Worker', kind: 'text', value: (row) => (row.host ? `${row.host}:${row.port}` : '–') },
    ...figures,
  ];
  const rows = topology.components
    .filter(({ id }) => matches(filter, id))
    .flatMap(({ id, isSpout, executors }) => executors.map((executor) => ({ ...executor, id, isSpout })));
  return html`<section class="card">
    <div class="bar"><${Filter} label="Filter by component" value=${filter} onChange=${setFilter} /></div>
    <${Table} columns=${columns} rows=${rows} classOf=${classIn(topology)} empty="None matches." />
  </section>`;
}
