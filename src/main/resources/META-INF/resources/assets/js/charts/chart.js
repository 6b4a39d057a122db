// What all charts share: Chart.js, the style sheet's colours, and axes in round units.

import { getJson } from "../api.js";

/** Its bundle is a classic script, which leaves a global. */
const Chart = /** @type {{ Chart: typeof import("chart.js").Chart }} */ (/** @type {unknown} */ (globalThis)).Chart;

export const DAY_MS = 86_400_000;

const TICKS = 7;
const TIME_UNITS = [
  { fromStepMs: 3_600_000, unitMs: 3_600_000, unit: "h" },
  { fromStepMs: 60_000, unitMs: 60_000, unit: "min" },
  { fromStepMs: 100, unitMs: 1000, unit: "s" },
];
const TIME_STEPS_MS = [1, 2, 5, 10, 20, 50, 100, 200, 500].concat(
  [1, 2, 5, 10, 20, 30, 60, 120, 300, 600, 1200, 1800, 3600, 7200, 21_600, 43_200].map((seconds) => 1000 * seconds),
);

/** @param {string} name a custom property of the style sheet, without its dashes */
export function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/**
 * Draws a chart, and again when the colour scheme changes.
 * @template {import("chart.js").ChartType} T
 * @template Point
 * @param {HTMLCanvasElement} canvas
 * @param {() => import("chart.js").ChartConfiguration<T, Point[]>} describe
 * @returns {() => void} draws it anew
 */
export function draw(canvas, describe) {
  function redraw() {
    Chart.getChart(canvas)?.destroy();
    Object.assign(Chart.defaults, {
      animation: false,
      maintainAspectRatio: false,
      color: colour("muted"),
      borderColor: colour("line"),
    });
    Chart.defaults.font.family = getComputedStyle(canvas).fontFamily;
    new Chart(canvas, describe());
    canvas.dataset.drawn = "";
  }
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
  redraw();
  return redraw;
}

/**
 * An axis with ticks at round times. Chart.js would divide it decimally.
 * @param {number} mostMs
 */
export function timeAxis(mostMs, min = 0) {
  const length = Math.max(1, (mostMs - min) * 1.02);
  const max = min + length;
  const step = TIME_STEPS_MS.find((each) => each * TICKS >= length) ?? Math.ceil(length / TICKS / DAY_MS) * DAY_MS;
  const first = Math.ceil(min / step);
  const values = Array.from({ length: Math.floor(max / step) - first + 1 }, (_, at) => (first + at) * step);
  return {
    type: /** @type {const} */ ("linear"),
    min,
    max,
    afterBuildTicks: (/** @type {import("chart.js").Scale} */ axis) =>
      (axis.ticks = values.map((value) => ({ value }))),
    ticks: {
      callback: (/** @type {string | number} */ ms) => (ms === 0 ? "0" : tickTime(Number(ms), step)),
      maxRotation: 0,
    },
  };
}

/**
 * One unit for the whole axis.
 * @param {number} ms
 * @param {number} stepMs
 */
function tickTime(ms, stepMs) {
  const { unitMs, unit } = TIME_UNITS.find(({ fromStepMs }) => stepMs >= fromStepMs) ?? { unitMs: 1, unit: "ms" };
  // Zoomed in late in a long run, a clock reads better than thousands of seconds.
  return ms / unitMs < 1000 ? `${ms / unitMs} ${unit}` : clock(ms);
}

/** @param {number} ms */
function clock(ms) {
  return Math.floor(ms / 3_600_000) + new Date(ms).toISOString().slice(13, 23).replace(".000", "");
}

/**
 * @param {HTMLCanvasElement} canvas a chart whose x axis is time
 * @param {number} pixel
 */
export function timeAt(canvas, pixel) {
  return Chart.getChart(canvas)?.scales.x.getValueForPixel(pixel) ?? 0;
}

/**
 * Fetches what the page's charts show. Where that fails, it says so in their place.
 * @param {string | undefined} address
 */
export async function chartData(address) {
  try {
    return await getJson(address);
  } catch (failure) {
    document
      .querySelectorAll(".chart")
      .forEach((chart) => (chart.textContent = "The chart could not be loaded. Reload the page to try again."));
    throw failure;
  }
}

/**
 * Options that make each mark a link.
 * @param {(mark: import("chart.js").ActiveElement) => string} addressOf
 * @returns {Pick<import("chart.js").CoreChartOptions<"bar">, "onClick" | "onHover">}
 */
export function marksAsLinks(addressOf) {
  return {
    onClick: (_event, [mark]) => mark && location.assign(addressOf(mark)),
    onHover: (_event, marks, chart) => (chart.canvas.style.cursor = marks.length > 0 ? "pointer" : ""),
  };
}

/** @param {number[]} values */
export function greatest(values) {
  return values.reduce((most, value) => Math.max(most, value), 0);
}
