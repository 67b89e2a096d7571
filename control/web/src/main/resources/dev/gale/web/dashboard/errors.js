import { html, useRef, useState } from './preact.js';
import { galePath, useData } from './api.js';
import { plural, time } from './format.js';
import { logLink } from './logs.js';
import { Loaded } from './parts.js';

const idOf = ({ component, worker, millis, stackTrace }) => JSON.stringify([component, worker, millis, stackTrace]);

/** Only the last ten are kept, so the list stands still for as long as one of them is open. */
function ErrorList({ topology, latest }) {
  const list = useRef();
  const [held, setHeld] = useState(null);
  const shown = held ?? [...new Map(latest.map((error) => [idOf(error), error])).values()].sort((a, b) => b.millis - a.millis);
  const newer = latest.filter((error) => error.millis > shown[0].millis).length;
  const holdWhileOpen = () => setHeld(list.current?.querySelector('[open]') ? shown : null);
  const release = () => list.current.querySelectorAll('[open]').forEach((details) => details.removeAttribute('open'));
  if (shown.length === 0) return html`<p class="empty">No component has reported an error.</p>`;
  return html`
    <div class="bar">
      <span class="muted">${held ? 'The list stands still while a stack trace is open.' : 'The last ten of each component.'}</span>
      <div class="buttons"><button disabled=${newer === 0} onClick=${release}>Show ${newer ? plural(newer, 'newer error') : 'newer errors'}</button></div>
    </div>
    <div ref=${list}>${shown.map((error) => html`
      <details class="error" key=${idOf(error)} onToggle=${holdWhileOpen}>
        <summary>
          <strong>${error.component}</strong> <span class="bad">${error.stackTrace.split('\n')[0]}</span>
          <span class="muted"> ${time(error.millis)} on ${error.worker} </span>
          <a href=${logLink(topology.id, error)}>Show in the log</a>
        </summary>
        <pre>${error.stackTrace}</pre>
      </details>`)}
    </div>`;
}

export function Errors({ topology }) {
  const errors = useData(galePath(topology.id, '/errors'), { live: true });
  return html`<section class="card">
    <${Loaded} from=${errors}>${(latest) => html`<${ErrorList} topology=${topology} latest=${latest} />`}<//>
  </section>`;
}
