import { html, useEffect, useRef, useState } from './preact.js';
import { outcomeOf, post, useData } from './api.js';
import { Action, TextField, linesOf } from './dialog.js';
import { elapsed, time } from './format.js';

const SUBMITS = 'api/gale/submit';
const RECENT_MILLIS = 3600000;

const markSeen = ({ id }) => sessionStorage.setItem(`gale-seen-${id}`, 'yes');
const isSeen = ({ id }) => sessionStorage.getItem(`gale-seen-${id}`);
// If this fails, the page goes on showing that main runs.
const stop = ({ id }) => post(`${SUBMITS}/${id}/stop`).catch(() => {});

/** What main printed, from its end. */
function Output({ action }) {
  const pane = useRef();
  useEffect(() => pane.current?.scrollTo(0, pane.current.scrollHeight), [action.id]);
  return Boolean(action.output) && html`<pre class="output" ref=${pane}>${action.output}</pre>`;
}

function SeenOutput({ action }) {
  useEffect(() => markSeen(action), [action.id]);
  return html`<${Output} action=${action} />`;
}

async function submit(form, signal) {
  linesOf(form, 'args').forEach((arg) => form.append('arg', arg));
  linesOf(form, 'settings').forEach((setting) => form.append('setting', setting.trim()));
  const started = await post(SUBMITS, form, signal).catch((error) => {
    throw signal.aborted ? new Error('The upload was cancelled.') : error;
  });
  signal.addEventListener('abort', () => stop(started));
  return html`<p>main has ended.</p><${SeenOutput} action=${await outcomeOf(started, SUBMITS)} />`;
}

function OverrideField({ initial }) {
  const [loaded, setLoaded] = useState(initial);
  const load = async (event) => event.target.files[0] && setLoaded(await event.target.files[0].text());
  return html`
    <${TextField} key=${loaded} label="Override file (--override)" name="override" rows="5" initial=${loaded} />
    <input type="file" accept=".yaml,.yml,.json" aria-label="Load an override file" onChange=${load} />`;
}

/** A button for `gale jar` or `gale upgrade`, whose form starts with what is given here. */
export function SubmitJar({ label, tone, savepoint, override, upgrades, children }) {
  return html`
    <${Action} label=${label} tone=${tone} confirm="Submit" question="Run this jar's main on the server?" run=${submit}
        stopNote="main is running. Cancel stops it." Details=${SeenOutput}>
      ${children}
      <label>Jar<input name="jar" type="file" accept=".jar" required /></label>
      <${TextField} label="Main class" name="mainClass" required placeholder="com.acme.Main" />
      <${TextField} label="Arguments, one a line" name="args" rows="2" />
      <details open=${Boolean(override)}>
        <summary>Settings</summary>
        <${TextField} label="One KEY=VALUE a line (-c)" name="settings" rows="2" placeholder="topology.max.spout.pending=500" />
        <${OverrideField} initial=${override} />
      </details>
      <details open=${Boolean(savepoint || upgrades)}>
        <summary>State and upgrade</summary>
        <${TextField} label="Running topology to replace (gale upgrade)" name="upgrades" initial=${upgrades} />
        <${TextField} label="Savepoint to start from (--from-savepoint)" name="savepoint" initial=${savepoint} />
        <${TextField} label="Components to start without their state (--drop-state)" name="dropped" placeholder="totals, counts" />
        <label class="inline"><input type="checkbox" name="startsEmpty" /> Leave the last run's state behind (--start-empty)</label>
      </details>
    <//>`;
}

/** The submits whose end no dialog has shown, as after a reload. */
export function Submits() {
  const submits = useData(SUBMITS, { live: true });
  const dismiss = (action) => {
    markSeen(action);
    submits.reload();
  };
  return (submits.data ?? []).filter((action) => !isSeen(action) && !(action.endedAt < Date.now() - RECENT_MILLIS)).map((action) => html`
    <section class="card submit" key=${action.id}>
      <div class="bar">
        <span><strong>${action.subject}</strong> ${action.endedAt
          ? `${action.error ? 'failed' : 'ended'} at ${time(action.endedAt)}.`
          : `has been running for ${elapsed(action.startedAt)}.`}</span>
        <div class="buttons">${action.endedAt
          ? html`<button onClick=${() => dismiss(action)}>Dismiss</button>`
          : html`<button class="danger" onClick=${() => stop(action).then(submits.reload)}>Stop</button>`}</div>
      </div>
      ${action.error && html`<p class="banner">${action.error}</p>`}
      <${Output} action=${action} />
    </section>`);
}
