const short = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
const plain = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });
const orDash = (format) => (value) => (value == null ? '–' : format(value));

export const count = orDash((value) => short.format(value));
export const rate = orDash((value) => `${count(value < 10 ? value.toFixed(1) : value)}/s`);
export const percent = orDash((share) => `${Math.round(share * 100)}%`);
export const time = (epochMillis) => new Date(epochMillis).toLocaleString();
export const clip = (text, length) => (text.length > length ? `${text.slice(0, length - 1)}…` : text);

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

export const plural = (amount, noun) => `${amount} ${noun}${amount === 1 ? '' : 's'}`;
