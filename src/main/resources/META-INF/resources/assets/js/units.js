// Figures worded as the served text words them, for charts and progress.

const SIZES = ["bytes", "KB", "MB", "GB", "TB", "PB"];

/** @param {number} value */
export function number(value) {
  return value.toLocaleString("en", { maximumFractionDigits: value < 10 ? 1 : 0 });
}

/** @param {number} value */
export function shortNumber(value) {
  return value.toLocaleString("en", { notation: "compact" });
}

/** @param {number} ms */
export function time(ms) {
  if (ms < 100) {
    return `${Math.round(ms)} ms`;
  }
  if (ms < 100_000) {
    return `${number(ms / 1000)} s`;
  }
  return ms < 6_000_000 ? `${number(ms / 60_000)} min` : `${number(ms / 3_600_000)} h`;
}

/** @param {number} count */
export function bytes(count) {
  const power = Math.min(SIZES.length - 1, Math.floor(Math.log2(Math.max(1, count)) / 10));
  return `${number(count / 1024 ** power)} ${SIZES[power]}`;
}
