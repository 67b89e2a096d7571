import { html } from './preact.js';
import { galePath, useData } from './api.js';
import { TopologyActions } from './actions.js';
import { Charts } from './charts.js';
import { Checkpoints, Savepoint } from './checkpoints.js';
import { Components, Tasks } from './components.js';
import { Config, Errors } from './details.js';
import { count, duration, millis, plural, rate } from './format.js';
import { Graph } from './graph.js';
import { Logs } from './logs.js';
import { Lag, Loaded, Status, Tile } from './parts.js';
import { Profile } from './profile.js';

// An upgrade keeps the id, but may change the graph.
const shapeOf = ({ components }) => JSON.stringify(components.map(({ id, inputRates }) => [id, Object.keys(inputRates)]));

const Summary = ({ topology }) => html`
  <${Graph} key=${shapeOf(topology)} topology=${topology} />
  <${Charts} history=${topology.history} />
  <${Components} topology=${topology} />`;

const tabs = { overview: Summary, profile: Profile, tasks: Tasks, errors: Errors, logs: Logs, config: Config, checkpoints: Checkpoints };

function FlinkLink({ id }) {
  const url = useData(galePath(id, '/flink')).data?.url;
  return /^https?:/.test(url) && html`<a href=${url} target="_blank" rel="noreferrer">Flink job ↗</a>`;
}

export function Topology({ id, tab }) {
  const live = useData(galePath(id), { live: true });
  const chosen = Object.hasOwn(tabs, tab) ? tab : 'overview';
  if (live.error?.status === 404) {
    return html`<p class="empty">${id} is not running. <a href="#/">See those that are.</a></p>`;
  }
  return html`<${Loaded} from=${live}>${(topology) => html`
    <div class="title">
      <h1>${topology.name}</h1>
      <${Status} status=${topology.status} />
      <span class="muted">${plural(topology.workers, 'worker')} · up ${duration(topology.uptime)} · ${topology.owner}</span>
      <${FlinkLink} key=${topology.status} id=${id} />
      <div class="buttons"><${Savepoint} topology=${topology} /><${TopologyActions} topology=${topology} /></div>
    </div>
    ${topology.notice && html`<p class="banner">${topology.notice}</p>`}
    <div class="tiles">
      <${Tile} label="Emitted by spouts">${rate(topology.emitRate)}<//>
      <${Tile} label="Acked">${rate(topology.ackRate)}<//>
      <${Tile} label="Failed" tone=${topology.failRate > 0 ? 'bad' : ''}>${count(topology.failed)}<//>
      <${Tile} label="Complete latency">${millis(topology.ackMillis)}<//>
      <${Tile} label="Kafka lag"><${Lag} topology=${topology} /><//>
      <${Tile} label="Bottleneck" tone=${topology.bottleneck ? 'bad' : ''}>${topology.bottleneck ?? 'none'}<//>
    </div>
    <nav class="tabs">${Object.keys(tabs).map((name) => html`
      <a href="#/topology/${encodeURIComponent(id)}/${name}" aria-current=${name === chosen ? 'page' : 'false'}>${name}</a>`)}
    </nav>
    <${tabs[chosen]} topology=${topology} />`}<//>`;
}
