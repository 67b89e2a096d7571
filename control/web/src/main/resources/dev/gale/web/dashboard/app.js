import { html, render } from './preact.js';
import { Overview } from './overview.js';
import { usePath } from './route.js';
import { AllSavepoints } from './savepoints.js';
import { Submits } from './submit.js';
import { Topology } from './topology.js';

function Page() {
  const [page, id, tab] = usePath();
  if (page === 'topology' && id) return html`<${Topology} key=${id} id=${id} tab=${tab} />`;
  return page === 'savepoints' ? html`<${AllSavepoints} />` : html`<${Overview} />`;
}

render(html`
  <header>
    <a class="brand" href="#/"><img src="assets/logo.svg" alt="" />Gale</a>
    <nav>
      <a href="#/">Topologies</a><a href="#/savepoints">Savepoints</a>
      <a class="minor" href="api/v1/cluster/summary">REST API</a><a class="minor" href="metrics">Prometheus</a>
    </nav>
  </header>
  <main><${Submits} /><${Page} /></main>`, document.body);
