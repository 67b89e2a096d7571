import { html } from './preact.js';
import { post, stormPath } from './api.js';
import { Action, NumberField, TextField, WaitField, linesOf } from './dialog.js';
import { plural } from './format.js';

const COMPONENTS = 'gale.components';
const WORKERS = 'topology.workers';
const MAX_PENDING = 'topology.max.spout.pending';

const tasksOf = ({ executors }) => executors.reduce((sum, { firstTask, lastTask }) => sum + lastTask - firstTask + 1, 0);

/** Whether a rebalance can make all the changes of an override file. */
export function canRebalanceTo(settings, topology) {
  return Object.entries(settings[COMPONENTS] ?? {}).every(([id, { executors = 0, [MAX_PENDING]: limit, ...others }]) => {
    const component = topology.components.find((each) => each.id === id);
    return component && executors <= tasksOf(component) && Object.keys(others).length === 0;
  });
}

/** As -c reads it: the value is JSON, or else text. */
function settingIn(line) {
  const [, key, value] = line.match(/^\s*([^=\s]+)\s*=(.*)$/) ?? [];
  if (!key) throw new Error(`Write each setting as KEY=VALUE, not as ${line}`);
  try {
    return [key, JSON.parse(value)];
  } catch {
    return [key, value];
  }
}

/** Only what was changed, so that it undoes nothing of another user's. */
function optionsIn(form) {
  const changed = (prefix) => [...form].filter(([name]) => name.startsWith(prefix))
    .map(([name, value]) => [name.slice(prefix.length), Number(value)]);
  const conf = Object.fromEntries(linesOf(form, 'settings').map(settingIn));
  const limits = changed('pending:').map(([id, limit]) => [id, { [MAX_PENDING]: limit }]);
  if (limits.length > 0) conf[COMPONENTS] = { ...conf[COMPONENTS], ...Object.fromEntries(limits) };
  return { numWorkers: form.get('workers'), executors: Object.fromEntries(changed('executors:')), conf };
}

/** The fields start with the settings of `advice`, an override file. */
export function Rebalance({ topology, label = 'Rebalance', advice = {} }) {
  const { id, name, status, components } = topology;
  const { [COMPONENTS]: advised = {}, [WORKERS]: workers, ...settings } = advice;
  const run = async (form) => void await post(stormPath(id, `/rebalance/${form.get('wait')}`), { rebalanceOptions: optionsIn(form) });
  return html`
    <${Action} label=${label} confirm="Rebalance" question="Rebalance ${name}?" disabled=${!['ACTIVE', 'INACTIVE'].includes(status)} run=${run}>
      <p>Its workers restart. Only the fields that you change are applied.</p>
      <${WaitField} />
      <${NumberField} label="Workers" name="workers" current=${topology.workers} proposed=${workers} min="1" />
      ${components.map((c) => html`
        <${NumberField} key=${c.id} label="Executors of ${c.id}" note="(${plural(tasksOf(c), 'task')})" name="executors:${c.id}"
          current=${c.executors.length} proposed=${advised[c.id]?.executors} min="1" max=${tasksOf(c)} />`)}
      ${components.filter((c) => c.isSpout).map((c) => html`
        <${NumberField} key=${c.id} label="Max pending of ${c.id}" name="pending:${c.id}" placeholder="none"
          current=${c.maxPending || null} proposed=${advised[c.id]?.[MAX_PENDING]} min="1" />`)}
      <${TextField} label="Other settings, one KEY=VALUE a line" name="settings" rows="2" placeholder="topology.message.timeout.secs=60"
        initial=${Object.entries(settings).map(([key, value]) => `${key}=${JSON.stringify(value)}`).join('\n')} />
    <//>`;
}
