import { html, useEffect, useRef, useState } from './preact.js';
import { galePath, useData } from './api.js';
import { clip, millis, percent, rate } from './format.js';
import { Loaded } from './parts.js';

// A large graph scrolls rather than shrink until nobody can read it.
const READABLE_SCALE = 0.8;

function Node({ box, component, isBottleneck, onPoint }) {
  const mark = isBottleneck ? 'bottleneck' : component.isHeldBack ? 'back pressure' : '';
  const kind = component.isSpout ? 'spout' : 'bolt';
  const figures = component.isSpout
    ? `${rate(component.emitRate)} · ${millis(component.ackMillis)}`
    : `${rate(component.executeRate)} · ${percent(component.busy)} busy`;
  return html`
    <g class="node ${kind} ${mark.replace(' ', '-')}" transform="translate(${box.x} ${box.y})"
        onMouseEnter=${() => onPoint(box.id)} onMouseLeave=${() => onPoint(null)}>
      <title>${box.id} (${box.class})</title>
      <rect class="frame" width=${box.width} height=${box.height} rx=${component.isSpout ? 18 : 8} />
      <text class="kind" x="12" y="18">${kind} × ${component.executors.length}</text>
      <text class="mark" x=${box.width - 10} y="18">${mark}</text>
      <text class="name" x="12" y="37">${clip(box.id, 17)}</text>
      <text class="figures" x="12" y="54">${figures}</text>
      ${!component.isSpout && html`
        <rect class="track" x="12" y="61" height="4" rx="2" width=${box.width - 24} />
        <rect class="load" x="12" y="61" height="4" rx="2" width=${(box.width - 24) * component.busy} />`}
    </g>`;
}

function Edge({ line, target, pointed }) {
  const { x, y, width, height } = line.label;
  const isAside = pointed != null && ![line.from, line.to].includes(pointed);
  return html`
    <g class="edge ${target.holdsSendersBack ? 'back-pressure' : ''} ${isAside ? 'aside' : ''}">
      <title>${line.from} → ${line.to}: ${line.groupings}</title>
      <polyline points=${line.points.join(' ')} marker-end="url(#arrow)" />
      <rect x=${x + 6} y=${y} width=${width - 12} height=${height} rx="6" />
      <text class="rate" x=${x + width / 2} y=${y + 14}>${rate(target.inputRates[line.from])}</text>
      <text class="grouping" x=${x + width / 2} y=${y + 27}>${clip(line.groupings, 12)}</text>
    </g>`;
}

function Drawing({ layout, topology }) {
  const frame = useRef();
  const [scale, setScale] = useState(1);
  const [pointed, setPointed] = useState(null);
  const fitting = () => Math.min(1.1, (frame.current.clientWidth - 20) / layout.width);
  const showAll = () => setScale(Math.min(fitting(), (0.75 * innerHeight - 20) / layout.height));
  useEffect(() => setScale(Math.max(READABLE_SCALE, fitting())), []);
  const components = new Map(topology.components.map((component) => [component.id, component]));
  return html`
    <div class="bar">
      <h2>Graph</h2>
      <span class="legend bad">bottleneck</span><span class="legend warn">back pressure</span>
      <div class="buttons">
        <button aria-label="Zoom out" onClick=${() => setScale(scale / 1.25)}>−</button>
        <button aria-label="Zoom in" onClick=${() => setScale(scale * 1.25)}>+</button>
        <button onClick=${showAll}>Fit</button>
      </div>
    </div>
    <div class="graph" ref=${frame}>
      <svg viewBox="0 0 ${layout.width} ${layout.height}" width=${layout.width * scale} height=${layout.height * scale}>
        <marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="8" markerHeight="8" markerUnits="userSpaceOnUse" orient="auto">
          <path d="M0 0L8 4L0 8z" />
        </marker>
        ${layout.edges.map((line) => html`<${Edge} line=${line} target=${components.get(line.to)} pointed=${pointed} />`)}
        ${layout.nodes.map((box) => html`
          <${Node} box=${box} component=${components.get(box.id)} isBottleneck=${box.id === topology.bottleneck} onPoint=${setPointed} />`)}
      </svg>
    </div>`;
}

export function Graph({ topology }) {
  const layout = useData(galePath(topology.id, '/graph'));
  return html`<section class="card">
    <${Loaded} from=${layout}>${(data) => html`<${Drawing} layout=${data} topology=${topology} />`}<//>
  </section>`;
}
