import { html, useEffect, useRef, useState } from './preact.js';
import { galePath, useData } from './api.js';
import { Loaded } from './parts.js';

const LEVELS = { '': 'All levels', debug: 'Debug and above', info: 'Info and above', warn: 'Warnings and errors', error: 'Errors' };
const AGES = { '': 'Any time', '5m': 'Last 5 minutes', '1h': 'Last hour', '1d': 'Last day' };
const FILTERS = ['search', 'level', 'since'];

const addressOf = (id, query) => `#/topology/${encodeURIComponent(id)}/logs?${new URLSearchParams(Object.entries(query).filter(([, value]) => value))}`;

/** The address of an error's place in the log. */
export const logLink = (id, { millis, component, worker }) => addressOf(id, { at: millis, component, worker });

function marked(text, search) {
  if (!search) return text;
  const parts = text.split(new RegExp(`(${search.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')})`, 'i'));
  return parts.map((part, i) => (i % 2 ? html`<mark>${part}</mark>` : part));
}

function Entry({ entry, isError, namesWorker, search, context }) {
  return html`<pre data-level=${entry.level} class="entry ${isError ? 'linked' : ''}">${
    context ? html`<a href=${context} title="Show what was logged around it">${entry.head}</a>` : html`<span class="head">${entry.head}</span>`
  }<span class="muted">${namesWorker && `${entry.worker} `}${marked(entry.source, search)}</span>${marked(entry.message, search)}</pre>`;
}

/** Opens at the linked entry, at the start of a later page, or else at the end, where it then stays. */
function usePlace(page, query) {
  const box = useRef();
  const isAtEnd = useRef(!query.at && !query.from);
  useEffect(() => {
    const entries = [...box.current.querySelectorAll('.entry')];
    const linked = query.at && entries[page.error >= 0 ? page.error : page.entries.findLastIndex((entry) => entry.millis <= query.at)];
    if (linked) box.current.scrollTop = linked.offsetTop - box.current.clientHeight / 3;
  }, []);
  useEffect(() => {
    if (isAtEnd.current) box.current.scrollTop = box.current.scrollHeight;
  }, [page]);
  const onScroll = ({ target }) => (isAtEnd.current = target.scrollTop + target.clientHeight >= target.scrollHeight - 4);
  return { ref: box, onScroll };
}

function Entries({ page, query, filters }) {
  const { id, entries } = page;
  const isFiltered = Boolean(query.search || query.level);
  const earlier = page.hasEarlier && addressOf(id, { ...filters, until: entries[0]?.millis ?? query.from });
  const later = page.hasLater && addressOf(id, { ...filters, from: entries.at(-1)?.millis ?? query.until });
  return html`
    ${page.warnings.map((warning) => html`<p class="banner" role="alert">${warning}</p>`)}
    ${query.component && page.error < 0 && html`<p class="log-note">The log no longer has that error. This is what it has from around its time.</p>`}
    <div class="log" tabindex="0" role="region" aria-label="Log" ...${usePlace(page, query)}>
      ${earlier && html`<a class="more" href=${earlier}>Earlier</a>`}
      ${entries.map((entry, i) => html`<${Entry} entry=${entry} isError=${i === page.error} namesWorker=${page.hasSeveralWorkers}
        search=${query.search} context=${isFiltered && addressOf(id, { at: entry.millis })} />`)}
      ${entries.length === 0 && html`<p class="empty">${Object.values(filters).some(Boolean) ? 'Nothing in the log matches.' : 'Nothing has been logged.'}</p>`}
      ${later && html`<a class="more" href=${later}>Later</a>`}
    </div>`;
}

function LogPage({ id, query, filters, follows }) {
  const log = useData(galePath(id, `/logs?${new URLSearchParams(query)}`), { live: follows });
  return html`<${Loaded} from=${log}>${(page) => html`<${Entries} page=${page} query=${query} filters=${filters} />`}<//>`;
}

const Choice = ({ name, label, options, value }) => html`
  <select name=${name} aria-label=${label} value=${value} onChange=${(e) => e.target.form.requestSubmit()}>
    ${Object.entries({ [value]: value, ...options }).map(([key, text]) => html`<option value=${key}>${text}</option>`)}
  </select>`;

/** The address holds the filters and the place. It follows only if asked, as Flink serves only whole files. */
export function Logs({ topology: { id } }) {
  const address = location.hash.split('?')[1] ?? '';
  const query = Object.fromEntries(new URLSearchParams(address));
  const filters = Object.fromEntries(FILTERS.map((name) => [name, query[name] ?? '']));
  const isAtEnd = !(query.at || query.from || query.until);
  const [follows, setFollows] = useState(false);
  const [round, setRound] = useState(0);
  function apply(event) {
    event.preventDefault();
    const next = addressOf(id, Object.fromEntries(new FormData(event.target)));
    if (next === location.hash) setRound(round + 1);
    location.hash = next;
  }
  return html`<section class="card">
    <form class="bar log-filters" onSubmit=${apply}>
      <input type="search" name="search" key=${filters.search} defaultValue=${filters.search} placeholder="Search the whole log" aria-label="Search the whole log" />
      <button>Search</button>
      <${Choice} name="level" label="Level" options=${LEVELS} value=${filters.level} />
      <${Choice} name="since" label="Since" options=${AGES} value=${filters.since} />
      <div class="buttons">${isAtEnd ? html`
        <label class="inline"><input type="checkbox" checked=${follows} onChange=${(e) => setFollows(e.target.checked)} /> Follow</label>
        <button type="button" onClick=${() => setRound(round + 1)}>Refresh</button>`
        : html`<a href=${addressOf(id, filters)}>Go to the end</a>`}
      </div>
    </form>
    <${LogPage} key=${`${address} ${round} ${follows}`} id=${id} query=${query} filters=${filters} follows=${follows && isAtEnd} />
  </section>`;
}
