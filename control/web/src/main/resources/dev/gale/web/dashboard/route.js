// The address holds all that Back and a bookmark must bring back: #/PAGE?NAME=VALUE.
import { useEffect, useState } from './preact.js';

export const topologyLink = (id, tab) => `#/topology/${encodeURIComponent(id)}${tab ? `/${tab}` : ''}`;

/** The parts of the address, as in ['topology', id, tab]. */
export function usePath() {
  const [, setChanges] = useState(0);
  useEffect(() => addEventListener('hashchange', () => setChanges((count) => count + 1)), []);
  return location.hash.split('?')[0].split('/').slice(1).map((part) => {
    try {
      return decodeURIComponent(part);
    } catch {
      return part;
    }
  });
}

const query = () => new URLSearchParams(location.hash.split('?')[1]);

/** As useState, for a text that is kept in the address. */
export function useParameter(name) {
  const [, setChanges] = useState(0);
  function set(value) {
    const next = query();
    value ? next.set(name, value) : next.delete(name);
    history.replaceState(null, '', `${location.hash.split('?')[0] || '#/'}${`${next}` && `?${next}`}`);
    setChanges((count) => count + 1);
  }
  return [query().get(name) ?? '', set];
}

export function useTitle(...parts) {
  const title = [...parts.filter(Boolean), 'Gale'].join(' · ');
  useEffect(() => void (document.title = title), [title]);
}
