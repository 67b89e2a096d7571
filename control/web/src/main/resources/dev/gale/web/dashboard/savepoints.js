import { html } from './preact.js';
import { galePath, outcomeOf, post, useData } from './api.js';
import { Action, TextField } from './dialog.js';
import { matches, time } from './format.js';
import { Filter, Loaded } from './parts.js';
import { useParameter, useTitle } from './route.js';
import { SubmitJar } from './submit.js';
import { Table } from './table.js';

// Each savepoint costs the server a read from its storage.
const EVERY = 10000;
const ALL_EVERY = 60000;

const startFrom = (path, { name }) => html`
  <${SubmitJar} label="Start from it" savepoint=${path}>
    <p>If ${name} still runs, kill it first, or have main submit another name, which makes a copy.</p><//>`;

const columns = [
  { title: 'Topology', kind: 'name', value: (row) => row.name },
  { title: 'Taken', kind: 'text', value: (row) => row.takenAt, show: time },
  { title: 'Path', kind: 'name', value: (row) => row.path, show: (path) => html`<code>${path}</code>` },
  { title: 'Restore', kind: 'text', value: (row) => row.path, show: startFrom },
];

const SavepointTable = ({ rows, withNames }) => html`
  <${Table} name="savepoints" columns=${columns.slice(withNames ? 0 : 1)} rows=${rows} keyOf=${(row) => row.path} empty="No savepoint has been taken." />`;

const useAllSavepoints = () => useData('api/gale/savepoints', { live: true, every: ALL_EVERY });

/** Of a topology that has ended. */
export function SavepointsLeft({ names }) {
  const rows = (useAllSavepoints().data ?? []).filter(({ name }) => names.includes(name));
  return rows.length > 0 && html`<section class="card"><div class="bar"><h2>Its savepoints</h2></div><${SavepointTable} rows=${rows} /></section>`;
}

export function AllSavepoints() {
  const savepoints = useAllSavepoints();
  const [filter, setFilter] = useParameter('filter');
  useTitle('Savepoints');
  return html`
    <div class="title"><h1>Savepoints</h1></div>
    <${Loaded} from=${savepoints}>${(rows) => html`<section class="card">
      <div class="bar"><${Filter} label="Filter by topology or path" value=${filter} onChange=${setFilter} /></div>
      <${SavepointTable} withNames rows=${rows.filter((row) => matches(filter, row.name, row.path))} />
    </section>`}<//>`;
}

/** `last` is the latest savepoint that a dashboard has asked for. */
export function Savepoints({ topology, last }) {
  const savepoints = useData(galePath(topology.id, '/savepoints'), { live: true, every: EVERY, version: last?.endedAt });
  return html`<section class="card savepoints">
    <div class="bar"><h2>Savepoints</h2></div>
    <${Loaded} from=${savepoints}>${(rows) => html`<${SavepointTable} rows=${rows} />`}<//>
  </section>`;
}

export const FailedSavepoint = ({ action }) => Boolean(action?.error) && html`
  <p class="banner" role="alert">The savepoint of ${time(action.startedAt)} failed. ${action.error}</p>`;

export function TakeSavepoint({ topology }) {
  const { id, name, isCheckpointed } = topology;
  const save = async (form) => {
    const started = await post(galePath(id, '/savepoint'), { directory: form.get('directory').trim() || null });
    const { path } = await outcomeOf(started, galePath(id, '/actions'));
    return html`<p>It is listed under Checkpoints, and saved to</p><pre class="output">${path}</pre>`;
  };
  return html`
    <${Action} label="Savepoint" question="Save the state of ${name}?" run=${save}
        disabled=${!isCheckpointed} hint=${isCheckpointed ? null : 'It has no managed state to save.'}>
      <p>It keeps running. A savepoint that has begun cannot be stopped.</p>
      <${TextField} label="Absolute path on the cluster, or URI" name="directory" placeholder="Beside its checkpoints" />
    <//>`;
}
