// Preact sets every value as text or as an attribute, so nothing of a topology's is ever parsed.
import { html, useState } from './preact.js';
import { token } from './api.js';
import { count, percent } from './format.js';

export const Status = ({ status }) => html`<span class="pill ${status.toLowerCase()}">${status.toLowerCase()}</span>`;

export const Tile = ({ label, tone = '', children }) => html`
  <div class="tile"><span>${label}</span><strong class=${tone}>${children}</strong></div>`;

export const Meter = ({ share }) => html`
  <span class="gauge"><meter value=${share} high="0.85" optimum="0"></meter>${percent(share)}</span>`;

export const Lag = ({ topology }) => topology.lagTrouble
  ? html`<span class="warn" title=${topology.lagTrouble}>unknown</span>`
  : count(topology.lag);

export const Filter = ({ label, onChange }) => html`
  <input type="search" placeholder=${label} aria-label=${label} onInput=${(e) => onChange(e.target.value.toLowerCase())} />`;

export const TokenField = () => html`
  <label>Token<input name="token" type="password" required autocomplete="off" onInput=${(e) => token.set(e.target.value)} /></label>`;

/** Shows what useData gave: its error, and its data through the child function. */
export function Loaded({ from, children }) {
  const signIn = (event) => {
    event.preventDefault();
    from.reload();
  };
  return html`
    ${from.error && html`<p class="banner" role="alert">${from.error.message}</p>`}
    ${from.error?.status === 401 && html`<form class="card padded" onSubmit=${signIn}><${TokenField} /><button>Sign in</button></form>`}
    ${from.data ? children(from.data) : !from.error && html`<p class="empty">Loading…</p>`}`;
}

/** A column is {title, value, show?, text?}: it sorts by value, and shows show(value, row). */
export function Table({ columns, rows, empty, sortBy }) {
  const [order, setOrder] = useState({ title: sortBy, sign: 1 });
  const sorting = columns.find((column) => column.title === order.title);
  const compare = (a, b) => (sorting.text ? String(a ?? '').localeCompare(b ?? '', 'en', { numeric: true }) : (a ?? -1) - (b ?? -1));
  const sorted = sorting ? [...rows].sort((a, b) => order.sign * compare(sorting.value(a), sorting.value(b))) : rows;
  const choose = (column) => setOrder({ title: column.title, sign: column === sorting ? -order.sign : column.text ? 1 : -1 });
  const align = (column) => (column.text ? '' : 'number');
  if (rows.length === 0) return html`<p class="empty">${empty}</p>`;
  return html`
    <div class="scroll"><table>
      <thead><tr>${columns.map((column) => html`
        <th class=${align(column)} aria-sort=${column === sorting ? (order.sign > 0 ? 'ascending' : 'descending') : 'none'}>
          <button onClick=${() => choose(column)}>${column.title}</button>
        </th>`)}
      </tr></thead>
      <tbody>${sorted.map((row) => html`<tr>${columns.map((column) => html`
        <td class=${align(column)}>${column.show ? column.show(column.value(row), row) : column.value(row)}</td>`)}
      </tr>`)}</tbody>
    </table></div>`;
}

export const alarming = (format) => (value) => html`<span class=${value > 0 ? 'bad' : ''}>${format(value)}</span>`;
