import { html, useEffect, useRef } from './preact.js';
import uPlot from './uplot.js';
import { millis, rate, shortRate } from './format.js';

const HEIGHT = 150;
const MIN_SECONDS = 60;
const color = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);
const spanOf = (first, last) => [Math.min(first ?? last, last - MIN_SECONDS), last];

/** The points that no line reaches, as they have a gap on both sides. */
function lonePoints(chart, series) {
  const values = chart.data[series];
  return [...values.keys()].filter((i) => values[i] != null && values[i - 1] == null && values[i + 1] == null);
}

/** A line is [label, color, its column in the history]. A null in that column is a gap. */
function Chart({ title, lines, format, formatTick = format, history }) {
  const frame = useRef();
  const plot = useRef();
  useEffect(() => {
    const axis = { stroke: color('muted'), grid: { stroke: color('line'), width: 1 }, ticks: { show: false } };
    const latest = (chart, value, series, pointed) => format(pointed == null ? chart.data[series].at(-1) : value);
    plot.current = new uPlot({
      width: frame.current.clientWidth,
      height: HEIGHT,
      padding: [12, 32, 0, 0],
      scales: {
        x: { range: (chart, first, last) => spanOf(first, last ?? Date.now() / 1000) },
        y: { range: (chart, low, high) => [0, high * 1.15 || 1] },
      },
      axes: [
        { ...axis, size: 26, space: 90, incrs: [1, 2, 5, 10, 30, 60, 120, 300], values: '{HH}:{mm}:{ss}' },
        { ...axis, size: 72, values: (chart, ticks) => ticks.map((tick) => (tick ? formatTick(tick) : '0')) },
      ],
      series: [
        { label: 'Time', class: 'hidden' },
        ...lines.map(([label, tone]) => ({ label, stroke: color(tone), fill: `${color(tone)}14`, width: 2, points: { show: false, filter: lonePoints, fill: color(tone) }, value: latest })),
      ],
    }, [[], ...lines.map(() => [])], frame.current);
    const sizes = new ResizeObserver(([{ contentRect }]) => plot.current.setSize({ width: contentRect.width, height: HEIGHT }));
    sizes.observe(frame.current);
    return () => {
      sizes.disconnect();
      plot.current.destroy();
    };
  }, []);
  useEffect(() => {
    const columns = [0, ...lines.map(([, , column]) => column)];
    plot.current.setData(columns.map((column) => history.map((point) => point[column])));
  }, [history]);
  return html`<section class="card"><div class="bar"><h2>${title}</h2></div><div class="chart" ref=${frame}></div></section>`;
}

export const Charts = ({ topology: { history, isStale } }) => html`
  <div class="pair ${isStale ? 'old' : ''}">
    <${Chart} title="Throughput" history=${history} format=${rate} formatTick=${shortRate} lines=${[['Emitted', 'accent', 1], ['Acked', 'good', 2], ['Failed', 'bad', 3]]} />
    <${Chart} title="Complete latency" history=${history} format=${millis} lines=${[['Mean', 'accent', 4]]} />
  </div>`;
