import { html, useEffect } from './preact.js';
import { useData } from './api.js';
import { Logs } from './logs.js';
import { topologyLink } from './route.js';
import { SavepointsLeft } from './savepoints.js';

/** The page for an id that is not running. It may be a name, and then leads to its topology. */
export function Absent({ id, tab }) {
  const names = useData('api/gale/names', { live: true });
  const ids = new Map(Object.entries(names.data ?? {}));
  const named = ids.get(id);
  useEffect(() => {
    if (named) location.replace(topologyLink(named) + location.hash.replace(/^#\/topology\/[^/?]+/, ''));
  }, [named]);
  const name = id.replace(/-\d+-\d+$/, '');
  if (named || !(names.data || names.error)) return html`<p class="empty">Loading…</p>`;
  return html`
    <p class="empty">
      ${id} is not running.${' '}
      ${ids.has(name) && html`<a href=${topologyLink(ids.get(name), tab)}>Go to the present ${name}.</a>${' '}`}
      ${tab !== 'logs' && html`<a href=${topologyLink(id, 'logs')}>Read its log.</a>${' '}`}
      <a href="#/">See those that are.</a>
    </p>
    ${tab === 'logs' && html`<${Logs} topology=${{ id }} />`}
    <${SavepointsLeft} names=${[id, name]} />`;
}
