import { html, useState } from './preact.js';
import { count, millis, rate } from './format.js';
import { Filter, Meter, Table, alarming } from './parts.js';

const ofBolt = (key) => (row) => (row.isSpout ? null : row[key]);
const meter = (share) => (share == null ? '–' : html`<${Meter} share=${share} />`);

const name = { title: 'Component', text: true, value: (row) => row.id };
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

export function Components({ topology }) {
  const columns = [
    name,
    { title: 'Kind', text: true, value: (row) => (row.isSpout ? 'spout' : 'bolt') },
    { title: 'Executors', value: (row) => row.executors.length },
    ...figures,
  ];
  return html`<section class="card"><${Table} columns=${columns} rows=${topology.components} /></section>`;
}

export function Tasks({ topology }) {
  const [filter, setFilter] = useState('');
  const columns = [
    name,
    { title: 'Tasks', value: (row) => row.firstTask, show: (first, row) => (first === row.lastTask ? first : `${first}–${row.lastTask}`) },
    { title: 'Worker', text: true, value: (row) => `${row.host}:${row.port}` },
    ...figures,
  ];
  const rows = topology.components
    .filter(({ id }) => id.toLowerCase().includes(filter))
    .flatMap(({ id, isSpout, executors }) => executors.map((executor) => ({ ...executor, id, isSpout })));
  return html`<section class="card">
    <div class="bar"><${Filter} label="Filter by component" onChange=${setFilter} /></div>
    <${Table} columns=${columns} rows=${rows} empty="None matches." />
  </section>`;
}
