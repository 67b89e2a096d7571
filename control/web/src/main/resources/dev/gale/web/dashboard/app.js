import { html, render, useEffect, useState } from './preact.js';
import { Overview } from './overview.js';
import { Topology } from './topology.js';

function App() {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => addEventListener('hashchange', () => setHash(location.hash)), []);
  const [, id, tab] = hash.match(/^#\/topology\/([^/]+)\/?(\w*)/) ?? [];
  return html`
    <header>
      <a class="brand" href="#/"><img src="assets/logo.svg" alt="" />Gale</a>
      <nav><a href="#/">Topologies</a><a href="api/v1/cluster/summary">REST API</a><a href="metrics">Prometheus</a></nav>
    </header>
    <main>${id ? html`<${Topology} key=${id} id=${decodeURIComponent(id)} tab=${tab} />` : html`<${Overview} />`}</main>`;
}

render(html`<${App} />`, document.body);
