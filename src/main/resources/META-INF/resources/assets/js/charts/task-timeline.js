import { colour, draw, greatest, timeAxis } from "./chart.js";
import { inLanes } from "./lanes.js";
import { byName, nameOf, TASK_TOOLTIP } from "./tasks.js";

const MOST_EXECUTORS = 16;
const MOST_LANES = 48;
const AXIS_PIXELS = 40;

/**
 * Each executor is a band of height one, in which tasks that ran together lie side by side.
 * @param {HTMLCanvasElement} canvas
 * @param {import("./tasks.js").Executor[]} executors
 * @returns {string} what the chart leaves out
 */
export function drawTaskTimeline(canvas, executors) {
  const shown = executors.slice(0, MOST_EXECUTORS).sort(byName);
  const bands = shown.map((executor) =>
    inLanes(
      executor.tasks.filter((task) => task.startMs >= 0 && task.durationMs >= 0),
      Math.floor(MOST_LANES / shown.length),
    ),
  );
  const lanes = greatest(bands.map((band) => band.lanes));
  const endMs = greatest(bands.flatMap((band) => band.placed.map((task) => task.startMs + task.durationMs)));
  if (endMs === 0) {
    // The input does not say when the tasks ran.
    canvas.closest("figure")?.remove();
    return "";
  }
  const pixels = (canvas.parentElement?.clientHeight ?? 0) - AXIS_PIXELS;

  draw(canvas, () => ({
    type: "bar",
    data: {
      datasets: bands.map(({ placed }, band) => {
        const ink = colour(shown[band].look?.colour ?? (shown[band].slow ? "slow-1" : "quiet-mark"));
        const [card, red] = [colour("card"), colour("red")];
        return {
          data: placed.map((task) => ({
            task,
            y: band + 0.1 + (0.8 * (task.lane + 0.5)) / lanes,
            x: [task.startMs, task.startMs + Math.max(task.durationMs, endMs / 400)],
          })),
          backgroundColor: placed.map((task) => (task.succeeded ? ink : card)),
          borderColor: placed.map((task) => (task.succeeded ? card : red)),
          borderWidth: placed.map((task) => (!task.succeeded ? 1.5 : task.durationMs > endMs / 100 ? 1 : 0)),
          borderSkipped: false,
          barThickness: Math.min(48, (0.8 * pixels) / bands.length / lanes),
          grouped: false,
        };
      }),
    },
    options: {
      indexAxis: "y",
      scales: {
        x: timeAxis(endMs),
        y: {
          type: "linear",
          reverse: true,
          offset: false,
          min: 0,
          max: bands.length,
          // Whole numbers lie between the bands and get a line; halves get the executor's name.
          grid: {
            offset: false,
            drawTicks: false,
            color: ({ tick }) => (tick?.value % 1 ? "transparent" : colour("line")),
          },
          ticks: {
            stepSize: 0.5,
            autoSkip: false,
            padding: 6,
            callback: (at) => (Number(at) % 1 ? nameOf(shown[Math.floor(Number(at))]) : ""),
          },
        },
      },
      plugins: { legend: { display: false }, tooltip: TASK_TOOLTIP },
    },
  }));

  return shown.length < executors.length ? `These are the ${shown.length} executors with the longest tasks.` : "";
}
