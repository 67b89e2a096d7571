import { html, useEffect, useRef } from './preact.js';
import uPlot from './uplot.js';
import { millis, rate } from './format.js';

const HEIGHT = 150;
const MIN_SECONDS = 60;
const color = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);

/** A line is [label, color, its column in the history]. */
function Chart({ title, lines, format, history }) {
  const frame = useRef();
  const plot = useRef();
  useEffect(() => {
    const axis = { stroke: color('muted'), grid: { stroke: color('line'), width: 1 }, ticks: { show: false } };
    const latest = (chart, value, series) => format(value ?? chart.data[series].at(-1));
    plot.current = new uPlot({
      width: frame.current.clientWidth,
      height: HEIGHT,
      scales: {
        x: { range: (chart, first, last) => [Math.min(first, last - MIN_SECONDS), last] },
        y: { range: (chart, low, high) => [0, high * 1.15 || 1] },
      },
      axes: [
        { ...axis, size: 26, space: 90, incrs: [1, 2, 5, 10, 30, 60, 120, 300], values: '{HH}:{mm}:{ss}' },
        { ...axis, size: 66, values: (chart, ticks) => ticks.map((tick) => (tick ? format(tick) : '0')) },
      ],
      series: [
        { label: 'Time', class: 'hidden' },
        ...lines.map(([label, tone]) => ({ label, stroke: color(tone), fill: `${color(tone)}14`, width: 2, points: { show: (chart) => chart.data[0].length < 3 }, value: latest })),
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

export const Charts = ({ history }) => html`
  <div class="pair">
    <${Chart} title="Throughput" history=${history} format=${rate} lines=${[['Emitted', 'accent', 1], ['Acked', 'good', 2], ['Failed', 'bad', 3]]} />
    <${Chart} title="Complete latency" history=${history} format=${millis} lines=${[['Mean', 'accent', 4]]} />
  </div>`;
