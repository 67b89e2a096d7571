import { html, useEffect, useRef, useState } from './preact.js';
import { galePath, useData } from './api.js';
import { clip, millis, percent, shortRate } from './format.js';
import { wordsFor } from './health.js';
import { Loaded } from './parts.js';

// A large graph scrolls rather than shrink until nobody can read it.
const LEAST_SCALE = 0.75;
const MOST_SCALE = 2;
const LINE_HEIGHT = 16;

/** The component to look at first, if there is one. */
const focusOf = (topology) => topology.health.culprit ?? topology.bottleneck;

/** Gives [its class, its words]. */
function markOf(component, { health: verdict, bottleneck }) {
  if (component.id === verdict.culprit && verdict.state !== 'backed-up') return ['culprit', wordsFor(verdict)];
  if (component.id === bottleneck) return ['bottleneck', 'bottleneck'];
  return component.isHeldBack ? ['back-pressure', 'back pressure'] : ['', ''];
}

function Node({ box, component, topology, onPoint }) {
  const [tone, mark] = markOf(component, topology);
  const kind = component.isSpout ? 'spout' : 'bolt';
  const figures = component.isSpout
    ? `${shortRate(component.emitRate)} · ${millis(component.ackMillis)}`
    : `${shortRate(component.executeRate)} · ${percent(component.busy)} busy`;
  const meter = { x: 12, y: box.height - 11, height: 4, rx: 2 };
  return html`
    <g class="node ${kind} ${tone}" transform="translate(${box.x} ${box.y})"
        onMouseEnter=${() => onPoint(box.id)} onMouseLeave=${() => onPoint(null)}>
      <title>${box.id} (${box.class})</title>
      <rect class="frame" width=${box.width} height=${box.height} rx=${component.isSpout ? 18 : 8} />
      <text class="kind" x="12" y="18">${kind} ×${component.executors.length}</text>
      <text class="mark" x=${box.width - 10} y="18">${clip(mark, 14)}</text>
      <text class="name" y="21">${box.lines.map((line) => html`<tspan x="12" dy=${LINE_HEIGHT}>${line}</tspan>`)}</text>
      <text class="figures" x="12" y=${box.height - 18}>${figures}</text>
      ${!component.isSpout && html`
        <rect class="track" ...${meter} width=${box.width - 24} />
        <rect class="load" ...${meter} width=${(box.width - 24) * component.busy} />`}
    </g>`;
}

function Edge({ line, target, pointed }) {
  const { x, y, width, height } = line.label;
  const isAside = pointed != null && ![line.from, line.to].includes(pointed);
  const isChained = target.leader === line.from;
  return html`
    <g class="edge ${isChained ? 'chained' : target.holdsSendersBack ? 'back-pressure' : ''} ${isAside ? 'aside' : ''}">
      <title>${line.from} → ${line.to}: ${isChained ? 'chained, so they share a thread' : line.groupings}</title>
      <polyline points=${line.points.join(' ')} marker-end="url(#arrow)" />
      <rect x=${x + 6} y=${y} width=${width - 12} height=${height} rx="6" />
      <text class="rate" x=${x + width / 2} y=${y + 14}>${shortRate(target.inputRates[line.from])}</text>
      <text class="grouping" x=${x + width / 2} y=${y + 27}>${isChained ? 'chained' : clip(line.groupings, 12)}</text>
    </g>`;
}

/** Gives [the scale, a setter], and keeps the focus in view until the user has scrolled elsewhere. */
function useViewport(frame, layout, focus) {
  const [scale, setScale] = useState(null);
  const centered = useRef(null);
  const fitting = () => Math.min(1.1, (frame.current.clientWidth - 20) / layout.width, (0.8 * innerHeight - 20) / layout.height);
  const zoom = (wanted = fitting()) => {
    centered.current = null;
    setScale({ factor: Math.min(MOST_SCALE, Math.max(LEAST_SCALE, wanted)) });
  };
  useEffect(() => zoom(), []);
  useEffect(() => {
    const view = frame.current;
    const box = layout.nodes.find(({ id }) => id === focus);
    const place = () => `${view.scrollLeft} ${view.scrollTop}`;
    if (!box || !scale || (centered.current && centered.current !== place())) return;
    view.scrollTo((box.x + box.width / 2) * scale.factor - view.clientWidth / 2, (box.y + box.height / 2) * scale.factor - view.clientHeight / 2);
    centered.current = place();
  }, [focus, scale]);
  return [scale?.factor ?? LEAST_SCALE, zoom];
}

function Drawing({ layout, topology }) {
  const frame = useRef();
  const [scale, zoom] = useViewport(frame, layout, focusOf(topology));
  const [pointed, setPointed] = useState(null);
  const components = new Map(topology.components.map((component) => [component.id, component]));
  const isKnown = (id) => components.has(id);
  return html`
    <div class="bar">
      <h2>Graph</h2>
      <span class="legend bad">bottleneck</span><span class="legend warn">back pressure</span>
      ${topology.components.some(({ leader }) => leader) && html`<span class="legend chained">chain</span>`}
      <div class="buttons">
        <button aria-label="Zoom out" disabled=${scale <= LEAST_SCALE} onClick=${() => zoom(scale / 1.25)}>−</button>
        <button aria-label="Zoom in" disabled=${scale >= MOST_SCALE} onClick=${() => zoom(scale * 1.25)}>+</button>
        <button onClick=${() => zoom()}>Fit</button>
      </div>
    </div>
    <div class="graph ${topology.isStale ? 'old' : ''}" ref=${frame}>
      <svg viewBox="0 0 ${layout.width} ${layout.height}" width=${layout.width * scale} height=${layout.height * scale}>
        <marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="8" markerHeight="8" markerUnits="userSpaceOnUse" orient="auto">
          <path d="M0 0L8 4L0 8z" />
        </marker>
        ${layout.edges.filter(({ to }) => isKnown(to)).map((line) => html`<${Edge} line=${line} target=${components.get(line.to)} pointed=${pointed} />`)}
        ${layout.nodes.filter(({ id }) => isKnown(id)).map((box) => html`
          <${Node} box=${box} component=${components.get(box.id)} topology=${topology} onPoint=${setPointed} />`)}
      </svg>
    </div>`;
}

export function Graph({ topology }) {
  const layout = useData(galePath(topology.id, '/graph'));
  return html`<section class="card">
    <${Loaded} from=${layout}>${(data) => html`<${Drawing} layout=${data} topology=${topology} />`}<//>
  </section>`;
}
