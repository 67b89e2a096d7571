import { html } from './preact.js';
import { Absent } from './absent.js';
import { TopologyActions } from './actions.js';
import { galePath, useData } from './api.js';
import { Charts } from './charts.js';
import { Checkpoints } from './checkpoints.js';
import { Components, Tasks } from './components.js';
import { Config } from './config.js';
import { Errors } from './errors.js';
import { count, duration, elapsed, millis, plural, rate } from './format.js';
import { Graph } from './graph.js';
import { Health, Verdict, ageOf, toneOf, wordsFor } from './health.js';
import { Logs } from './logs.js';
import { Lag, Loaded, Status, Tile } from './parts.js';
import { Profile } from './profile.js';
import { Tune } from './tune.js';
import { topologyLink, useTitle } from './route.js';
import { FailedSavepoint, TakeSavepoint } from './savepoints.js';

const RECENT_MILLIS = 600000;

// An upgrade keeps the id, but may change the graph.
const shapeOf = ({ components }) => JSON.stringify(components.map(({ id, inputRates }) => [id, Object.keys(inputRates)]));

const Summary = ({ topology }) => html`
  <${Graph} key=${shapeOf(topology)} topology=${topology} />
  <${Charts} topology=${topology} />
  <${Components} topology=${topology} />`;

const tabs = { overview: Summary, profile: Profile, tune: Tune, tasks: Tasks, errors: Errors, logs: Logs, config: Config, checkpoints: Checkpoints };

function FlinkLink({ topology }) {
  const url = useData(galePath(topology.id, '/flink'), { version: topology.status }).data?.url;
  return /^https?:/.test(url) && html`<a class="minor" href=${url} target="_blank" rel="noreferrer">Flink job ↗</a>`;
}

/** The latest action of each kind that any dashboard has asked for. */
function useActions(id) {
  const { data = [], reload } = useData(galePath(id, '/actions'), { live: true });
  const latest = (kind) => data.find((action) => action.kind === kind);
  return { savepoint: latest('savepoint'), profile: latest('profile'), measurement: latest('measurement'), tuning: latest('tuning'),
    underWay: data.filter((action) => !action.endedAt), reload };
}

const Tiles = ({ topology }) => html`
  <div class="tiles ${topology.isStale ? 'old' : ''}">
    <${Tile} label="Emitted by spouts">${rate(topology.emitRate)}<//>
    <${Tile} label="Acked">${rate(topology.ackRate)}<//>
    <${Tile} label="Failing (${count(topology.failed)} in all)" tone=${topology.failRate > 0 ? 'bad' : ''}>${rate(topology.failRate)}<//>
    <${Tile} label="Complete latency">${millis(topology.ackMillis)}<//>
    <${Tile} label="Kafka lag"><${Lag} topology=${topology} /><//>
    <${Tile} label="Bottleneck" tone=${topology.bottleneck ? 'name bad' : ''}>${topology.bottleneck ?? (topology.isStale ? '–' : 'none')}<//>
  </div>`;

const isRecent = (action) => action?.endedAt > Date.now() - RECENT_MILLIS;

function Running({ topology, tab }) {
  const actions = useActions(topology.id);
  return html`
    <div class="title">
      <h1>${topology.name}</h1>
      <${Health} verdict=${topology.health} />
      ${topology.status !== 'UNKNOWN' && html`<${Status} status=${topology.status} />`}
      <span class="muted">${plural(topology.workers, 'worker')} · up ${duration(topology.uptime)} · ${topology.owner}</span>
      <${FlinkLink} topology=${topology} />
      <div class="buttons"><${TakeSavepoint} topology=${topology} /><${TopologyActions} topology=${topology} /></div>
    </div>
    <${Verdict} topology=${topology} showsStack=${tab === 'overview'} />
    ${topology.isStale && html`<p class="note age" role="status">${ageOf(topology)}</p>`}
    ${topology.notice && html`<p class="banner">${topology.notice}</p>`}
    ${(tab === 'checkpoints' || isRecent(actions.savepoint)) && html`<${FailedSavepoint} action=${actions.savepoint} />`}
    <div>${actions.underWay.map((action) => html`
      <p class="note" role="status">A ${action.kind} has been under way for ${elapsed(action.startedAt)}.</p>`)}</div>
    <${Tiles} topology=${topology} />
    <nav class="tabs">${Object.keys(tabs).map((name) => html`
      <a href=${topologyLink(topology.id, name)} aria-current=${name === tab ? 'page' : 'false'}>${name}</a>`)}
    </nav>
    <${tabs[tab]} topology=${topology} actions=${actions} />`;
}

export function Topology({ id, tab }) {
  const live = useData(galePath(id), { live: true, isInTitle: true });
  const chosen = Object.hasOwn(tabs, tab) ? tab : 'overview';
  const isAbsent = live.error?.status === 404;
  const verdict = live.data?.health;
  const alarm = live.error ? (isAbsent ? 'not running' : 'no answer') : verdict && toneOf(verdict) !== 'good' && wordsFor(verdict);
  useTitle(`${live.data?.name ?? id}${alarm ? ` (${alarm})` : ''}`, chosen[0].toUpperCase() + chosen.slice(1));
  if (isAbsent) return html`<${Absent} id=${id} tab=${tab} />`;
  return html`<${Loaded} from=${live}>${(topology) => html`<${Running} topology=${topology} tab=${chosen} />`}<//>`;
}
