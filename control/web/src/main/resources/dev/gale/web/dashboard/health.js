// The server gives the verdict. This only shows it.
import { html } from './preact.js';
import { duration, elapsed, time } from './format.js';
import { topologyLink } from './route.js';

// The worst first.
const TONES = {
  'crash-looping': 'bad',
  stuck: 'bad',
  'short-of-workers': 'bad',
  'checkpoints-failing': 'bad',
  'failing-tuples': 'bad',
  unknown: 'bad',
  'backed-up': 'warn',
  starting: 'muted',
  healthy: 'good',
  idle: 'good',
};

export const toneOf = (verdict) => TONES[verdict.state] ?? 'bad';
export const wordsFor = (verdict) => verdict.state.replaceAll('-', ' ');

/** For sorting. Healthy and idle are alike, or a quiet topology would jump about in a list. */
export const rankOf = ({ state }) => Object.keys(TONES).indexOf(state === 'idle' ? 'healthy' : state) + 1;

export const Health = ({ verdict }) => html`
  <span class="pill health ${toneOf(verdict)}" title=${verdict.reason}>${wordsFor(verdict)}</span>`;

export function Verdict({ topology, showsStack }) {
  const { id, health: verdict } = topology;
  const link = (tab) => html`<a href=${topologyLink(id, tab)}>${tab}</a>`;
  return toneOf(verdict) !== 'good' && html`
    <section class="verdict ${toneOf(verdict)}" role="status">
      <p><strong>${verdict.culprit ? `${verdict.culprit}: ` : ''}${wordsFor(verdict)}</strong>
        <span class="muted"> for ${elapsed(verdict.since)}, since ${time(verdict.since)}</span></p>
      <p>${verdict.reason} <span class="muted">See its ${link('errors')}, ${link('logs')} or ${link('profile')}.</span></p>
      ${verdict.stack && html`<details open=${showsStack}><summary>Stack</summary><pre>${verdict.stack}</pre></details>`}
    </section>`;
}

/** For figures that the server has marked as old. */
export const ageOf = ({ ageMillis }) => (ageMillis < 0 ? 'No figures have come.' : `The figures are ${duration(ageMillis / 1000)} old.`);
