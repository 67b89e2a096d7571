import { html, useEffect, useRef, useState } from './preact.js';
import { token } from './api.js';
import { TokenField } from './parts.js';

const GOES_ON = 'This is under way, and goes on if you close this dialog.';

function Confirmation({ label, confirm = label, question, tone, run, stopNote, Details, presses, onClose, children }) {
  const dialog = useRef();
  const alert = useRef();
  const [{ request, news, error }, setState] = useState({});
  const show = () => dialog.current.open || dialog.current.showModal();
  const canStop = request && stopNote && !request.signal.aborted;
  useEffect(() => void show(), [presses]);
  useEffect(() => {
    if (!error) return;
    // A failure must not go unseen because its dialog was closed meanwhile.
    show();
    alert.current.scrollIntoView({ block: 'nearest' });
  }, [error]);

  async function send(event) {
    event.preventDefault();
    const form = new FormData(event.target);
    if (form.has('token')) token.set(form.get('token'));
    form.delete('token');
    const started = new AbortController();
    setState({ request: started });
    try {
      const result = await run(form, started.signal);
      result && dialog.current?.open ? setState({ news: result }) : onClose();
    } catch (failure) {
      setState({ error: failure });
    }
  }

  function leave(event) {
    event.preventDefault();
    if (canStop) {
      request.abort();
      setState({ request });
    } else if (request) {
      dialog.current.close();
    } else {
      onClose();
    }
  }

  return html`
    <dialog ref=${dialog} onCancel=${leave} onClose=${() => !request && !dialog.current?.open && onClose()}>
      <form onSubmit=${send}>
        <h2>${question}</h2>
        <div ref=${alert}>${error && html`<p class="banner" role="alert">${error.message}</p>`}</div>
        ${error?.status === 401 && html`<${TokenField} refusal=${error} />`}
        ${Details && error?.action && html`<${Details} action=${error.action} />`}
        ${news}
        <div hidden=${Boolean(news || request)}>${children}</div>
        ${request && html`<p role="status">${request.signal.aborted ? 'Stopping…' : stopNote ?? GOES_ON}</p>`}
        <div class="buttons">
          <button type="button" onClick=${leave}>${news || (request && !canStop) ? 'Close' : 'Cancel'}</button>
          ${!news && html`<button type="submit" class=${tone || 'primary'} disabled=${Boolean(request)}>${request ? 'Working…' : confirm}</button>`}
        </div>
      </form>
    </dialog>`;
}

/**
 * A button that asks first. run takes the form, and may give something to show. With a stopNote it
 * must obey the signal that it also takes. Details shows more of an action that has failed.
 */
export function Action(props) {
  // A press also brings back a dialog that was closed while its work goes on.
  const [presses, setPresses] = useState(0);
  return html`
    <button class=${props.tone} disabled=${props.disabled} title=${props.hint} onClick=${() => setPresses(presses + 1)}>${props.label}</button>
    ${presses > 0 && html`<${Confirmation} ...${props} presses=${presses} onClose=${() => setPresses(0)} />`}`;
}

/**
 * It follows `current` until something is typed. Only then does it have a name, so a form holds
 * just what its user has changed, unless the field is `always` sent.
 */
export function NumberField({ label, note, name, current, proposed, always, ...limits }) {
  const [typed, setTyped] = useState(proposed);
  const isChanged = typed != null && typed !== '' && Number(typed) !== current;
  return html`<label class="row ${isChanged && !always ? 'changed' : ''}">
    <span>${label} <span class="muted">${note}</span></span>
    <input type="number" data-field=${name} name=${always || isChanged ? name : ''} required=${current != null} ...${limits}
      value=${typed ?? current ?? ''} onInput=${(e) => setTyped(e.target.value)} /></label>`;
}

/** Its value is set once, so that new figures do not undo what was typed. */
export function TextField({ label, initial = '', rows, ...attributes }) {
  const [value, setValue] = useState(initial);
  const all = { ...attributes, value, spellcheck: false, autocapitalize: 'off', onInput: (e) => setValue(e.target.value) };
  return html`<label>${label}${rows ? html`<textarea rows=${rows} ...${all}></textarea>` : html`<input ...${all} />`}</label>`;
}

export const WaitField = () => html`<${NumberField} label="Seconds for tuples in flight" name="wait" current=${30} min="0" always />`;

export const linesOf = (form, name) => form.get(name).split(/\r?\n/).filter((line) => line.trim());
