import { useEffect, useState } from './preact.js';

const TOKEN = 'gale-token';
const POLL_MILLIS = 2000;
// A frozen server takes requests and never answers. A slow one must still get its answer through.
const LATE_MILLIS = 6000;
const GIVE_UP_MILLIS = 60000;
// A hidden tab asks only for what its title tells, since each look wakes the workers.
const HIDDEN_POLL_MILLIS = 30000;
const SILENCE = 'The server does not answer.';

// For this tab only, since another program may have this port tomorrow.
export const token = {
  get: () => sessionStorage.getItem(TOKEN),
  set(value) {
    sessionStorage.setItem(TOKEN, value.trim());
    dispatchEvent(new Event(TOKEN));
  },
};

export const galePath = (id, rest = '') => `api/gale/topology/${encodeURIComponent(id)}${rest}`;
export const stormPath = (id, rest) => `api/v1/topology/${encodeURIComponent(id)}${rest}`;

/** Whether asking again may help: the server or the cluster is away, and did not refuse. */
export const isOutage = (error) => !error.status || error.status >= 500;

function refusedToken(offered, file) {
  if (offered === token.get()) sessionStorage.removeItem(TOKEN);
  return `${offered ? 'Wrong token. The right one' : 'This needs the token. It'} is in ${file} on the server.`;
}

/** Throws an error with words for the operator, and the status if the server gave one. */
async function send(path, options) {
  const offered = token.get();
  const headers = offered ? { Authorization: `Bearer ${encodeURIComponent(offered)}` } : {};
  let response;
  let body;
  try {
    response = await fetch(path, { ...options, headers });
    body = await response.json();
  } catch {
    throw new Error(SILENCE);
  }
  if (!response.ok) {
    const message = response.status === 401 ? refusedToken(offered, body.tokenFile) : body.errorMessage;
    throw Object.assign(new Error(message), { status: response.status });
  }
  return body;
}

function get(path, request = new AbortController()) {
  const limit = setTimeout(() => request.abort(), GIVE_UP_MILLIS);
  return send(path, { signal: request.signal }).finally(() => clearTimeout(limit));
}

export function post(path, body = {}, signal = null) {
  return send(path, { method: 'POST', body: body instanceof FormData ? body : JSON.stringify(body), signal });
}

/** Waits for the end of an action that the server has started. Throws if it failed. */
export async function outcomeOf({ id }, listPath) {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLIS / 4));
    const all = await get(listPath).catch((error) => {
      if (!isOutage(error)) throw error;
    });
    const action = all?.find((each) => each.id === id);
    if (all && !action) throw new Error('The server has restarted meanwhile, and does not know how this ended.');
    if (action?.error) throw Object.assign(new Error(action.error), { action });
    if (action?.endedAt) return action;
  }
}

/**
 * Gives {data, loadedAt, error, reload}. The last data stays while the server is away, and is asked
 * for until it is back, or until a token is given. Data that is live is always asked for again, and
 * any when version changes.
 */
export function useData(path, { live = false, every = POLL_MILLIS, version = null, isInTitle = false } = {}) {
  const [state, setState] = useState({});
  const [round, setRound] = useState(0);
  useEffect(() => {
    const wanted = new AbortController();
    let request;
    let timer;
    let wakesOn = null;
    const tell = (news) => wanted.signal.aborted || setState((last) => ({ ...last, ...news }));
    async function load() {
      clearTimeout(timer);
      wakesOn = null;
      request = new AbortController();
      const late = setTimeout(() => tell({ error: new Error('The server is slow, or does not answer.') }), LATE_MILLIS);
      const news = await get(path, request).then((data) => ({ data, loadedAt: Date.now(), error: null }), (error) => ({ error }));
      clearTimeout(late);
      tell(news);
      if (wanted.signal.aborted) return;
      if (news.error?.status === 401) {
        wakesOn = TOKEN;
      } else if (live || (news.error && isOutage(news.error))) {
        wakesOn = 'visibilitychange';
        if (!document.hidden || isInTitle) timer = setTimeout(load, document.hidden ? HIDDEN_POLL_MILLIS : every);
      }
    }
    const wake = ({ type }) => type === wakesOn && !document.hidden && load();
    [TOKEN, 'visibilitychange'].forEach((type) => addEventListener(type, wake, { signal: wanted.signal }));
    load();
    return () => {
      wanted.abort();
      // A browser has six connections to a server, and requests that hang would take them all.
      request.abort();
      clearTimeout(timer);
    };
  }, [path, round, live, version]);
  return { ...state, reload: () => setRound((last) => last + 1) };
}
