import { html } from './preact.js';
import { useParameter } from './route.js';

const collator = new Intl.Collator('en', { numeric: true });

/**
 * A column is {title, value, show?, kind?, isMinor?}. It sorts by value, and shows show(value, row).
 * Its kind is 'name', 'text' or else a number, and a phone leaves it out if it is minor. The order
 * is kept in the address, under the table's name.
 */
export function Table({ name = 'sort', columns, rows, empty, sortBy = '', keyOf, classOf }) {
  const [chosen, choose] = useParameter(name);
  const order = chosen || sortBy;
  const sign = order.startsWith('-') ? -1 : 1;
  const sorting = columns.find((column) => column.title === order.replace(/^-/, ''));
  const compare = (a, b) => (sorting.kind ? collator.compare(a ?? '', b ?? '') : (a ?? -1) - (b ?? -1));
  const sorted = sorting ? [...rows].sort((a, b) => sign * compare(sorting.value(a), sorting.value(b))) : rows;
  const sort = (column) => choose(((column === sorting ? sign > 0 : !column.kind) ? '-' : '') + column.title);
  const classes = (column) => `${column.kind ?? 'number'} ${column.isMinor ? 'minor' : ''}`;
  if (rows.length === 0) return html`<p class="empty">${empty}</p>`;
  return html`
    <div class="scroll"><table>
      <thead><tr>${columns.map((column) => html`
        <th class=${classes(column)} aria-sort=${column === sorting ? (sign > 0 ? 'ascending' : 'descending') : 'none'}>
          <button onClick=${() => sort(column)}>${column.title}</button>
        </th>`)}
      </tr></thead>
      <tbody>${sorted.map((row) => html`<tr key=${keyOf?.(row)} class=${classOf?.(row)}>${columns.map((column) => html`
        <td class=${classes(column)}>${column.show ? column.show(column.value(row), row) : column.value(row)}</td>`)}
      </tr>`)}</tbody>
    </table></div>`;
}
