import { useEffect, useState } from './preact.js';

const TOKEN = 'gale-token';
const POLL_MILLIS = 2000;

// For this tab only, since another program may have this port tomorrow.
export const token = {
  get: () => sessionStorage.getItem(TOKEN),
  set: (value) => sessionStorage.setItem(TOKEN, value.trim()),
};

export const galePath = (id, rest = '') => `api/gale/topology/${encodeURIComponent(id)}${rest}`;
export const stormPath = (id, rest) => `api/v1/topology/${encodeURIComponent(id)}${rest}`;

/** Throws an error with the server's own words, and its status. */
async function send(path, options) {
  const headers = token.get() ? { Authorization: `Bearer ${encodeURIComponent(token.get())}` } : {};
  const response = await fetch(path, { ...options, headers }).catch(() => {
    throw new Error('The server does not answer.');
  });
  const body = await response.json();
  if (!response.ok) {
    throw Object.assign(new Error(body.errorMessage), { status: response.status });
  }
  return body;
}

export function post(path, body = {}) {
  return send(path, { method: 'POST', body: body instanceof FormData ? body : JSON.stringify(body) });
}

/** Gives {data, error, reload}. The last data stays while the server is away. */
export function useData(path, { live = false } = {}) {
  const [state, setState] = useState({});
  const [round, setRound] = useState(0);
  useEffect(() => {
    let timer;
    let isWanted = true;
    async function load() {
      const news = await send(path).then((data) => ({ data, error: null }), (error) => ({ error }));
      if (isWanted) {
        setState((last) => ({ ...last, ...news }));
        timer = live && setTimeout(load, document.hidden ? 5 * POLL_MILLIS : POLL_MILLIS);
      }
    }
    load();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [path, round]);
  return { ...state, reload: () => setRound(round + 1) };
}
