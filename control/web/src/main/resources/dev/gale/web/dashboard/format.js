const whole = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });
const short = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
const plain = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });
const orDash = (format) => (value) => (value == null ? '–' : format(value));

/** With every digit, or a count that grows would seem to stand still. */
export const count = orDash((value) => whole.format(value));

/** What happens at all is never shown as zero. */
export const rate = orDash((value) => {
  if (value > 0 && value < 0.1) return '<0.1/s';
  return `${value < 10 ? Number(value.toFixed(1)) : count(value)}/s`;
});

/** For where there is no room. */
export const shortRate = orDash((value) => (value < 100000 ? rate(value) : `${short.format(value)}/s`));

export const percent = orDash((share) => `${Math.round(share * 100)}%`);
export const time = (moment) => new Date(moment).toLocaleString(undefined, { timeZoneName: 'short' });
export const clip = (text, length) => ([...text].length > length ? `${[...text].slice(0, length - 1).join('')}…` : text);

/** Zero means that nothing was timed. */
export function millis(value) {
  if (!value) return '–';
  if (value < 1) return `${plain.format(value * 1000)} µs`;
  return value < 1000 ? `${plain.format(value)} ms` : `${plain.format(value / 1000)} s`;
}

export const duration = orDash((seconds) => {
  const parts = [[seconds / 86400, 'd'], [(seconds / 3600) % 24, 'h'], [(seconds / 60) % 60, 'm'], [seconds % 60, 's']];
  const first = parts.findIndex(([amount, unit]) => amount >= 1 || unit === 's');
  return parts.slice(first, first + 2).map(([amount, unit]) => Math.floor(amount) + unit).join(' ');
});

export const elapsed = (moment) => duration(Math.max(0, Date.now() - new Date(moment)) / 1000);
export const plural = (amount, noun) => `${amount} ${noun}${amount === 1 ? '' : 's'}`;
export const matches = (filter, ...texts) => texts.join(' ').toLowerCase().includes(filter.trim().toLowerCase());
