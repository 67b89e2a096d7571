import { useEffect, useState } from './preact.js';

const TOKEN = 'gale-token';
const POLL_MILLIS = 2000;
// A frozen server takes requests and never answers. A slow one must still get its answer through.
const LATE_MILLIS = 6000;
const GIVE_UP_MILLIS = 60000;
const SILENCE = 'The server does not answer.';

// For this tab only, since another program may have this port tomorrow.
export const token = {
  get: () => sessionStorage.getItem(TOKEN),
  set: (value) => sessionStorage.setItem(TOKEN, value.trim()),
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

export const get = (path) => send(path, { signal: AbortSignal.timeout(GIVE_UP_MILLIS) });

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
 * for until it is back. Data that is live is always asked for again, and any when version changes.
 */
export function useData(path, { live = false, every = POLL_MILLIS, version = null } = {}) {
  const [state, setState] = useState({});
  const [round, setRound] = useState(0);
  useEffect(() => {
    let timer;
    let isWanted = true;
    let isWaiting = false;
    const tell = (news) => isWanted && setState((last) => ({ ...last, ...news }));
    async function load() {
      clearTimeout(timer);
      isWaiting = false;
      const late = setTimeout(() => tell({ error: new Error('The server is slow, or does not answer.') }), LATE_MILLIS);
      const news = await get(path).then((data) => ({ data, loadedAt: Date.now(), error: null }), (error) => ({ error }));
      clearTimeout(late);
      tell(news);
      isWaiting = isWanted && news.error?.status !== 401 && (live || (news.error && isOutage(news.error)));
      if (isWaiting) timer = setTimeout(load, document.hidden ? 5 * every : every);
    }
    const catchUp = () => isWaiting && !document.hidden && load();
    document.addEventListener('visibilitychange', catchUp);
    load();
    return () => {
      isWanted = false;
      clearTimeout(timer);
      document.removeEventListener('visibilitychange', catchUp);
    };
  }, [path, round, live, version]);
  return { ...state, reload: () => setRound((last) => last + 1) };
}
