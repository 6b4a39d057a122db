import { drawRunTrend } from "./charts/run-trend.js";
import { find } from "./dom.js";

const canvas = document.querySelector("#run-trend");
if (canvas instanceof HTMLCanvasElement) {
  const rows = [...document.querySelectorAll("tr")].filter((row) => row.dataset.gate).reverse();
  const runs = rows.map((row) => ({
    address: find("a", HTMLAnchorElement, row).href,
    started: new Date(find("time", HTMLTimeElement, row).dateTime),
    gate: String(row.dataset.gate),
    durationMs: row.dataset.duration ? Number(row.dataset.duration) : null,
    lostMs: row.dataset.duration ? 1000 * Number(row.dataset.lost) : null,
  }));
  drawRunTrend(canvas, runs);
}
