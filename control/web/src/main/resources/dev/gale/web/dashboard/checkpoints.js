import { html } from './preact.js';
import { galePath, post, useData } from './api.js';
import { Action } from './actions.js';
import { millis, time } from './format.js';
import { Loaded, Status, Table } from './parts.js';

const columns = [
  { title: 'Checkpoint', text: true, value: (row) => row.id },
  { title: 'Started', value: (row) => row.startedAt, show: time },
  { title: 'Took', value: (row) => row.millis, show: millis },
  { title: 'Outcome', text: true, value: (row) => row.stage, show: (stage) => html`<${Status} status=${stage} />` },
];

export function Checkpoints({ topology }) {
  const checkpoints = useData(galePath(topology.id, '/checkpoints'), { live: true });
  const empty = topology.isCheckpointed ? 'None has begun yet.' : 'This topology has no managed state, so it needs no checkpoints.';
  return html`<section class="card">
    <${Loaded} from=${checkpoints}>${(rows) => html`<${Table} columns=${columns} rows=${rows} empty=${empty} />`}<//>
  </section>`;
}

export function Savepoint({ topology }) {
  const save = async (form) => {
    const { path } = await post(galePath(topology.id, '/savepoint'), { directory: form.get('directory') || null });
    return `Saved to ${path}`;
  };
  return html`
    <${Action} label="Savepoint" question="Save the state of ${topology.name}?" disabled=${!topology.isCheckpointed} run=${save}>
      <p>It keeps running.</p>
      <label>Absolute path on the cluster, or URI<input name="directory" placeholder="Beside its checkpoints" /></label>
    <//>`;
}
