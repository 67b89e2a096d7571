// Preact sets every value as text or as an attribute, so nothing of a topology's is ever parsed.
import { html, useEffect, useRef } from './preact.js';
import { isOutage, token } from './api.js';
import { count, percent, time } from './format.js';

export const Status = ({ status }) => html`<span class="pill ${status.toLowerCase()}">${status.toLowerCase()}</span>`;

export const Tile = ({ label, tone = '', children }) => html`
  <div class="tile"><span>${label}</span><strong class=${tone}>${children}</strong></div>`;

export const Meter = ({ share }) => html`
  <span class="gauge"><meter value=${share} high="0.85" optimum="0"></meter>${percent(share)}</span>`;

export const Lag = ({ topology }) => topology.lagTrouble
  ? html`<span class="warn" title=${topology.lagTrouble}>unknown</span>`
  : count(topology.lag);

export const Filter = ({ label, value, onChange }) => html`
  <input type="search" placeholder=${label} aria-label=${label} value=${value} onInput=${(e) => onChange(e.target.value)} />`;

/** Takes the focus at each refusal. */
export function TokenField({ refusal }) {
  const field = useRef();
  useEffect(() => {
    field.current.focus();
    field.current.select();
  }, [refusal]);
  return html`<label>Token<input ref=${field} name="token" type="password" required autocomplete="off" /></label>`;
}

function SignIn({ refusal }) {
  const signIn = (event) => {
    event.preventDefault();
    token.set(new FormData(event.target).get('token'));
  };
  return html`<form class="card padded" onSubmit=${signIn}><${TokenField} refusal=${refusal} /><button>Sign in</button></form>`;
}

/** Shows what useData gave: its error, and its data through the child function, as old if it is. */
export function Loaded({ from, children }) {
  const { data, error, loadedAt } = from;
  const isAway = error && isOutage(error);
  return html`
    ${error && html`<p class="banner ${isAway ? 'outage' : ''}" role="alert">
      ${error.message}${data ? ` What is shown is old: it is from ${time(loadedAt)}.` : ''}${isAway ? ' This page keeps trying.' : ''}</p>`}
    ${error?.status === 401 && html`<${SignIn} refusal=${error} />`}
    <div class=${error ? 'stale' : ''}>${data ? children(data) : (!error || isAway) && html`<p class="empty">Loading…</p>`}</div>`;
}

export const alarming = (format) => (value) => html`<span class=${value > 0 ? 'bad' : ''}>${format(value)}</span>`;
