import { html, useEffect, useRef, useState } from './preact.js';
import { post, stormPath } from './api.js';
import { TokenField } from './parts.js';

function Confirmation({ label, question, tone, run, onClose, children }) {
  const dialog = useRef();
  const [state, setState] = useState({ needsToken: false });
  useEffect(() => dialog.current.showModal(), []);
  async function confirm(event) {
    event.preventDefault();
    const form = new FormData(event.target);
    form.delete('token');
    setState({ ...state, isBusy: true, error: null });
    try {
      const news = await run(form);
      news ? setState({ news }) : onClose();
    } catch (error) {
      setState({ error, needsToken: error.status === 401 });
    }
  }
  return html`
    <dialog ref=${dialog} onClose=${onClose}>
      <form onSubmit=${confirm}>
        <h2>${question}</h2>
        ${state.news ? html`<pre>${state.news}</pre>` : children}
        ${state.error && html`<p class="banner" role="alert">${state.error.message}</p>`}
        ${state.needsToken && html`<${TokenField} />`}
        <div class="buttons">
          <button type="button" onClick=${onClose}>${state.news ? 'Close' : 'Cancel'}</button>
          ${!state.news && html`<button type="submit" class=${tone || 'primary'} disabled=${state.isBusy}>${state.isBusy ? 'Working…' : label}</button>`}
        </div>
      </form>
    </dialog>`;
}

/** A button that asks first. run takes the form, and may give text to show. */
export function Action(props) {
  const [isOpen, setOpen] = useState(false);
  return html`
    <button class=${props.tone} disabled=${props.disabled} onClick=${() => setOpen(true)}>${props.label}</button>
    ${isOpen && html`<${Confirmation} ...${props} onClose=${() => setOpen(false)} />`}`;
}

/** Its value is set once, so that new figures do not undo what was typed. */
export function NumberField({ label, name, initial, min }) {
  const [value, setValue] = useState(initial);
  return html`<label class="row"><span>${label}</span>
    <input name=${name} type="number" required min=${min} value=${value} onInput=${(e) => setValue(e.target.value)} /></label>`;
}

const WaitField = () => html`<${NumberField} label="Seconds for tuples in flight" name="wait" initial="30" min="0" />`;

export function TopologyActions({ topology }) {
  const { id, name, status, components } = topology;
  const send = async (operation, body) => void await post(stormPath(id, `/${operation}`), body);
  const isUnsettled = !['ACTIVE', 'INACTIVE'].includes(status);
  const rebalance = (form) => send(`rebalance/${form.get('wait')}`, {
    rebalanceOptions: {
      numWorkers: form.get('workers'),
      executors: Object.fromEntries(components.flatMap((component, i) => {
        // Only those that were changed, as a stateful bolt may have more than it asked for.
        const asked = Number(form.getAll('executors')[i]);
        return asked === component.executors.length ? [] : [[component.id, asked]];
      })),
    },
  });
  return html`
    ${status === 'INACTIVE'
      ? html`<${Action} key="on" label="Activate" question="Activate ${name}?" run=${() => send('activate')}><p>Its spouts start again.</p><//>`
      : html`<${Action} key="off" label="Deactivate" question="Deactivate ${name}?" disabled=${isUnsettled} run=${() => send('deactivate')}>
          <p>Its spouts stop, and tuples in flight finish.</p><//>`}
    <${Action} key="rebalance" label="Rebalance" question="Rebalance ${name}?" disabled=${isUnsettled} run=${rebalance}>
      <p>Its workers restart. A component gets no more executors than it has tasks.</p>
      <${WaitField} />
      <${NumberField} label="Workers" name="workers" initial=${topology.workers} min="1" />
      ${components.map((c) => html`<${NumberField} label="Executors of ${c.id}" name="executors" initial=${c.executors.length} min="1" />`)}
    <//>
    <${Action} key="kill" label="Kill" tone="danger" question="Kill ${name}?" run=${(form) => send(`kill/${form.get('wait')}`)}>
      <p>Its spouts stop now, and its workers after the wait. This cannot be undone.</p>
      <${WaitField} />
    <//>`;
}

async function submit(form) {
  form.get('args').split('\n').filter(Boolean).forEach((arg) => form.append('arg', arg));
  const { succeeded, output } = await post('api/gale/submit', form);
  if (!succeeded) throw new Error(output);
  return output || 'main has ended.';
}

export const SubmitJar = () => html`
  <${Action} label="Submit a jar" tone="primary" question="Run this jar's main on the server?" run=${submit}>
    <label>Jar<input name="jar" type="file" accept=".jar" required /></label>
    <label>Main class<input name="mainClass" required placeholder="com.acme.Main" /></label>
    <label>Arguments, one a line<textarea name="args" rows="3"></textarea></label>
  <//>`;
