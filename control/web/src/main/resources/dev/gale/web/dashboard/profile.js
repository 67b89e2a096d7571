import { html, useState } from './preact.js';
import { galePath, post } from './api.js';
import { Action, NumberField } from './actions.js';

const Finding = ({ finding, rank }) => html`
  <article class="finding">
    <h2>${rank}. ${finding.component} <span class="pill">${finding.kind}</span></h2>
    <dl>
      <dt>Evidence</dt><dd>${finding.evidence}</dd>
      <dt>Change</dt><dd>${finding.change}</dd>
      <dt>Gain</dt><dd>${finding.gain}</dd>
    </dl>
  </article>`;

function Findings({ profile }) {
  if (profile.findings.length === 0) return html`<p class="empty">Found nothing that holds the topology back.</p>`;
  return html`
    ${profile.findings.map((finding, i) => html`<${Finding} finding=${finding} rank=${i + 1} />`)}
    <div class="bar">
      <h2>As an --override file</h2>
      <a download="override.yaml" href="data:text/yaml;charset=utf-8,${encodeURIComponent(profile.override)}">Download</a>
    </div>
    <pre class="override">${profile.override}</pre>`;
}

export function Profile({ topology }) {
  const [profile, setProfile] = useState(null);
  const watch = async (form) => setProfile(await post(galePath(topology.id, `/profile/${form.get('seconds')}`)));
  return html`<section class="card">
    <div class="bar">
      <h2>Why is it slow, and what should change?</h2>
      <div class="buttons">
        <${Action} label="Watch" tone="primary" question="Profile ${topology.name}?" run=${watch}>
          <p>Its workers sample their threads for this long.</p>
          <${NumberField} label="Seconds" name="seconds" initial="10" min="1" />
        <//>
      </div>
    </div>
    ${profile && html`<${Findings} profile=${profile} />`}
  </section>`;
}
