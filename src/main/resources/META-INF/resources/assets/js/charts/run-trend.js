import { time } from "../units.js";
import { colour, DAY_MS, draw, greatest, marksAsLinks, timeAxis } from "./chart.js";

/** @typedef {{ address: string, started: Date, gate: string, durationMs: number | null, lostMs: number | null }} Run */

/** @type {Record<string, import("./tasks.js").Look>} */
const GATES = {
  PASSED: { colour: "green", shape: "circle" },
  FAILED: { colour: "red", shape: "triangle" },
  INCONCLUSIVE: { colour: "muted", shape: "rectRot" },
};

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Run[]} runs oldest first
 */
export function drawRunTrend(canvas, runs) {
  const daily = Number(runs.at(-1)?.started) - Number(runs[0].started) > (runs.length - 1) * 0.8 * DAY_MS;
  const when = new Intl.DateTimeFormat(undefined, {
    month: "short",
    day: "numeric",
    ...(daily ? {} : { hour: "numeric", minute: "2-digit" }),
  });
  draw(canvas, () => {
    const gateColours = runs.map((run) => colour(GATES[run.gate].colour));
    return {
      type: "line",
      data: {
        labels: runs.map((run) => when.format(run.started)),
        datasets: [
          {
            label: "Duration",
            data: runs.map((run) => run.durationMs),
            borderColor: colour("series-1"),
            backgroundColor: colour("series-1"),
            borderWidth: 2,
            pointStyle: runs.map((run) => GATES[run.gate].shape),
            pointBackgroundColor: gateColours,
            pointBorderColor: gateColours,
            pointRadius: 6,
            pointHoverRadius: 8,
            clip: false,
          },
          {
            label: "Time lost",
            data: runs.map((run) => run.lostMs),
            borderColor: colour("found-mark"),
            backgroundColor: "transparent",
            borderDash: [5, 4],
            borderWidth: 2,
            pointRadius: 0,
          },
        ],
      },
      options: {
        interaction: { mode: "index", intersect: false },
        scales: {
          x: { offset: true, grid: { display: false }, ticks: { maxRotation: 0, autoSkipPadding: 20 } },
          y: timeAxis(greatest(runs.flatMap((run) => [run.durationMs ?? 0, run.lostMs ?? 0]))),
        },
        plugins: {
          legend: { align: "end", labels: { boxHeight: 0 } },
          tooltip: {
            displayColors: false,
            callbacks: {
              label: (mark) => `${mark.dataset.label}: ${time(Number(mark.raw))}`,
              footer: ([mark]) => `Gate ${runs[mark.dataIndex].gate.toLowerCase()}`,
            },
          },
        },
        ...marksAsLinks((mark) => runs[mark.index].address),
      },
    };
  });
}
