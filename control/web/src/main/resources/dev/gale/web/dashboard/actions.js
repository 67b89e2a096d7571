import { html } from './preact.js';
import { post, stormPath } from './api.js';
import { Action, WaitField } from './dialog.js';
import { Rebalance } from './rebalance.js';

export function TopologyActions({ topology }) {
  const { id, name, status } = topology;
  const send = async (operation) => void await post(stormPath(id, `/${operation}`));
  return html`
    ${status === 'INACTIVE'
      ? html`<${Action} key="on" label="Activate" question="Activate ${name}?" run=${() => send('activate')}><p>Its spouts start again.</p><//>`
      : html`<${Action} key="off" label="Deactivate" question="Deactivate ${name}?" disabled=${status !== 'ACTIVE'} run=${() => send('deactivate')}>
          <p>Its spouts stop, and tuples in flight finish.</p><//>`}
    <${Rebalance} key="rebalance" topology=${topology} />
    <${Action} key="kill" label="Kill" tone="danger" question="Kill ${name}?" run=${(form) => send(`kill/${form.get('wait')}`)}>
      <p>Its spouts stop now, and its workers after the wait. This cannot be undone.</p>
      <${WaitField} />
    <//>`;
}
