import { html } from './preact.js';
import { galePath, post } from './api.js';
import { Action, NumberField } from './dialog.js';
import { rate, time } from './format.js';

const Failure = ({ action }) => html`<p class="banner" role="alert">The ${action.kind} of ${time(action.startedAt)} failed. ${action.error}</p>`;

function Proposal({ topology, measurement, reload }) {
  if (!measurement.endedAt) return html`<p class="empty">Measuring…</p>`;
  if (measurement.error) return html`<${Failure} action=${measurement} />`;
  const { proposal, throughput, changes, notes, warnings, allowed, maxExecutors, maxSteps } = measurement;
  const accept = async () => {
    await post(galePath(topology.id, `/tune/${proposal}`));
    reload();
  };
  const list = html`<pre class="proposal">${changes.join('\n')}</pre>`;
  return html`
    <p class="muted">At ${time(measurement.endedAt)} it did ${rate(throughput)}.</p>
    ${notes.map((note) => html`<p>${note}</p>`)}
    ${changes.length === 0 ? html`<p class="empty">There is nothing to change.</p>` : html`
      <div class="bar">
        <h2>Proposed</h2>
        <div class="buttons">
          <${Action} label="Try it" tone="primary" question="Try this on ${topology.name}?" disabled=${topology.status !== 'ACTIVE'} run=${accept}>
            ${list}
            <p>Up to ${maxSteps - 1} more steps may follow, to at most ${maxExecutors} executors for a component. One that is no better is undone.</p>
            ${allowed.length > 0 && html`<p>You allow more tasks for ${allowed.join(', ')}.</p>`}
            ${warnings.map((warning) => html`<p>${warning}</p>`)}
          <//>
        </div>
      </div>
      ${list}`}`;
}

function Outcome({ topology, tuning }) {
  if (!tuning.endedAt) return html`<p class="empty">Tuning…</p>`;
  if (tuning.error) return html`<${Failure} action=${tuning} />`;
  return html`
    <pre class="steps">${tuning.lines.join('\n')}</pre>
    <div class="bar">
      <h2>As an --override file, for its next submit or upgrade</h2>
      <a download="${topology.name}-tuned.yaml" href="data:text/yaml;charset=utf-8,${encodeURIComponent(tuning.override)}">Download</a>
    </div>
    <pre class="override">${tuning.override}</pre>`;
}

export function Tune({ topology, actions }) {
  const { measurement, tuning, reload } = actions;
  const measure = async (form) => {
    await post(galePath(topology.id, '/tune'), { seconds: form.get('seconds'), maxExecutors: form.get('maxExecutors'), allow: form.getAll('allow') });
    reload();
  };
  const isTuning = Boolean(tuning && !tuning.endedAt);
  const showsOutcome = isTuning || tuning?.startedAt > (measurement?.startedAt ?? 0);
  return html`<section class="card tuning">
    <div class="bar">
      <h2>Executors and max pending, found by trying them</h2>
      <div class="buttons">
        <${Action} label="Tune" confirm="Measure" tone="primary" question="Measure ${topology.name}?" disabled=${isTuning} run=${measure}>
          <p>Nothing changes until you have seen the proposal.</p>
          <${NumberField} label="Seconds for each measurement" name="seconds" current=${10} min="1" max="600" always />
          <${NumberField} label="Most executors for a component" name="maxExecutors" current=${64} min="1" always />
          <p>More tasks can change the results of a spout, and of a keyed, windowed or single-task bolt. Allow them for:</p>
          ${topology.components.filter(({ id }) => !/^(__|\$)/.test(id)).map(({ id }) => html`
            <label class="row" key=${id}><span>${id}</span><input type="checkbox" name="allow" value=${id} /></label>`)}
        <//>
      </div>
    </div>
    ${showsOutcome && html`<${Outcome} topology=${topology} tuning=${tuning} />`}
    ${!showsOutcome && (measurement
      ? html`<${Proposal} topology=${topology} measurement=${measurement} reload=${reload} />`
      : html`<p class="empty">It has not been tuned here.</p>`)}
  </section>`;
}
