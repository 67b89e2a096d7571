import { html } from './preact.js';
import { galePath, post } from './api.js';
import { Action, NumberField } from './dialog.js';
import { elapsed, time } from './format.js';
import { Rebalance, canRebalanceTo } from './rebalance.js';
import { SubmitJar } from './submit.js';

const Finding = ({ finding, rank }) => html`
  <article class="finding">
    <h2>${rank}. ${finding.component} <span class="pill warn">${finding.kind}</span></h2>
    <dl>
      <dt>Evidence</dt><dd>${finding.evidence}</dd>
      <dt>Change</dt><dd>${finding.change}</dd>
      <dt>Gain</dt><dd>${finding.gain}</dd>
    </dl>
  </article>`;

const Advice = ({ topology, profile }) => html`
  <div class="bar">
    <h2>As an --override file</h2>
    <a download="override.yaml" href="data:text/yaml;charset=utf-8,${encodeURIComponent(profile.override)}">Download</a>
    <div class="buttons">
      ${canRebalanceTo(profile.settings, topology) && html`<${Rebalance} label="Apply by a rebalance" topology=${topology} advice=${profile.settings} />`}
      <${SubmitJar} label="Submit again with it" override=${profile.override} upgrades=${topology.name}>
        <p>This replaces ${topology.name}. Give it the arguments and settings that it was submitted with, and add those of its own override file.</p><//>
    </div>
  </div>
  <pre class="override">${profile.override}</pre>`;

function Findings({ topology, profile }) {
  if (!profile) return html`<p class="empty">No profile has been taken here.</p>`;
  if (!profile.endedAt) return html`<p class="empty">Watching…</p>`;
  if (profile.error) return html`<p class="banner" role="alert">The profile of ${time(profile.startedAt)} failed. ${profile.error}</p>`;
  return html`
    <p class="watched muted">Watched for ${profile.seconds} s at ${time(profile.startedAt)}, ${elapsed(profile.endedAt)} ago.</p>
    ${profile.findings.length === 0 && html`<p class="empty">Found nothing that holds the topology back.</p>`}
    ${profile.findings.map((finding, i) => html`<${Finding} finding=${finding} rank=${i + 1} />`)}
    ${Object.keys(profile.settings).length > 0 && html`<${Advice} topology=${topology} profile=${profile} />`}`;
}

export function Profile({ topology, actions }) {
  const watch = async (form) => {
    await post(galePath(topology.id, `/profile/${form.get('seconds')}`));
    actions.reload();
  };
  return html`<section class="card">
    <div class="bar">
      <h2>Why is it slow, and what should change?</h2>
      <div class="buttons">
        <${Action} label="Watch" tone="primary" question="Profile ${topology.name}?" run=${watch}>
          <p>Its workers sample their threads for this long.</p>
          <${NumberField} label="Seconds" name="seconds" current=${10} min="1" max="600" always />
        <//>
      </div>
    </div>
    <${Findings} topology=${topology} profile=${actions.profile} />
  </section>`;
}
