import { html } from './preact.js';
import { galePath, useData } from './api.js';
import { millis, time } from './format.js';
import { Loaded } from './parts.js';
import { Savepoints } from './savepoints.js';
import { Table } from './table.js';

// Flink tells no more of a savepoint than that its snapshots are taken.
const OUTCOMES = { CUTTING: 'under way', TAKEN: 'snapshots taken', COMPLETED: 'completed', FAILED: 'failed' };

const columns = [
  { title: 'Checkpoint', kind: 'text', value: (row) => row.id },
  { title: 'Started', kind: 'text', value: (row) => row.startedAt, show: time },
  { title: 'Took', value: (row) => row.millis, show: millis },
  { title: 'Outcome', kind: 'text', value: (row) => row.stage, show: (stage) => html`<span class="pill ${stage.toLowerCase()}">${OUTCOMES[stage]}</span>` },
];

export function Checkpoints({ topology, actions }) {
  const checkpoints = useData(galePath(topology.id, '/checkpoints'), { live: true });
  const empty = topology.isCheckpointed ? 'None has begun yet.' : 'This topology has no managed state, so it needs no checkpoints.';
  return html`
    ${topology.isCheckpointed && html`<${Savepoints} topology=${topology} last=${actions.savepoint} />`}
    <section class="card">
      <div class="bar"><h2>Checkpoints</h2></div>
      <${Loaded} from=${checkpoints}>${(rows) => html`<${Table} columns=${columns} rows=${rows} empty=${empty} />`}<//>
    </section>`;
}
