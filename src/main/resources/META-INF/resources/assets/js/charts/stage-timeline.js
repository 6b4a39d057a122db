import { time } from "../units.js";
import { colour, draw, greatest, marksAsLinks, timeAxis } from "./chart.js";
import { inLanes } from "./lanes.js";

/** @typedef {[stageId: number, attemptId: number, name: string, startMs: number, durationMs: number, finding: string, failed: boolean]} Row */

const MOST_LANES = 12;
const LANE_PIXELS = 30;
const AXIS_PIXELS = 34;

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Row[]} rows
 * @param {string} diagnosis the report's address
 */
export function drawStageTimeline(canvas, rows, diagnosis) {
  const { placed, lanes } = inLanes(
    rows.map(([stageId, attemptId, name, startMs, durationMs, finding, failed]) => ({
      stageId,
      attemptId,
      name,
      startMs,
      durationMs,
      finding,
      failed,
    })),
    MOST_LANES,
  );
  const endMs = greatest(placed.map((stage) => stage.startMs + stage.durationMs));
  const kinds = [
    { stages: placed.filter((stage) => stage.failed), fill: "card", edge: "red", pixels: 24, least: 5 },
    { stages: placed.filter((stage) => !stage.failed && stage.finding), fill: "found-mark", pixels: 24, least: 3 },
    { stages: placed.filter((stage) => !stage.failed && !stage.finding), fill: "quiet-mark", pixels: 10, least: 1 },
  ];
  /** @param {{ datasetIndex: number }} mark @param {number} at */
  const stageAt = (mark, at) => kinds[mark.datasetIndex].stages[at];
  canvas.parentElement?.style.setProperty("height", `${lanes * LANE_PIXELS + AXIS_PIXELS}px`);

  draw(canvas, () => ({
    type: "bar",
    data: {
      datasets: kinds.map((kind) => ({
        data: kind.stages.map((stage) => ({
          y: stage.lane,
          x: [stage.startMs, stage.startMs + Math.max(stage.durationMs, (kind.least * endMs) / 1000)],
        })),
        backgroundColor: colour(kind.fill),
        borderColor: colour(kind.edge ?? "card"),
        borderWidth: kind.edge ? 2 : placed.length < 200 ? 0.5 : 0,
        borderSkipped: false,
        barThickness: kind.pixels,
        grouped: false,
      })),
    },
    options: {
      indexAxis: "y",
      scales: {
        x: timeAxis(endMs),
        y: { type: "linear", display: false, reverse: true, offset: false, min: -0.5, max: lanes - 0.5 },
      },
      plugins: {
        legend: { display: false },
        tooltip: {
          displayColors: false,
          yAlign: "center",
          filter: (_mark, at) => at === 0,
          callbacks: {
            title: ([mark]) =>
              `Stage ${stageAt(mark, mark.dataIndex).stageId}: ${stageAt(mark, mark.dataIndex).name.slice(0, 60)}`,
            label: (mark) => {
              const { durationMs, finding, failed } = stageAt(mark, mark.dataIndex);
              return [time(durationMs), failed && "failed", finding].filter(Boolean).join(" · ");
            },
          },
        },
      },
      ...marksAsLinks(
        (mark) => `${diagnosis}/stages/${stageAt(mark, mark.index).stageId}/${stageAt(mark, mark.index).attemptId}`,
      ),
    },
    plugins: [
      {
        id: "labels",
        afterDatasetsDraw(chart) {
          kinds.slice(0, 2).forEach((kind, at) => label(chart, kind.stages, kind.edge ? colour("red") : "#171c24", at));
        },
      },
    ],
  }));
}

/**
 * Writes each stage's id and finding on its bar, as far as they fit.
 * @param {import("chart.js").Chart} chart
 * @param {{ stageId: number, finding: string }[]} stages
 * @param {string} ink
 * @param {number} dataset
 */
function label(chart, stages, ink, dataset) {
  const pen = chart.ctx;
  pen.save();
  pen.font = `600 12px ${getComputedStyle(chart.canvas).fontFamily}`;
  pen.fillStyle = ink;
  pen.textBaseline = "middle";
  chart.getDatasetMeta(dataset).data.forEach((bar, at) => {
    const { base, width } = bar.getProps(["base", "width"]);
    const { stageId, finding } = stages[at];
    const text = [`${stageId} ${finding}`, `${stageId}`].find(
      (each) => pen.measureText(each).width + 8 < Number(width),
    );
    pen.fillText(text ?? "", Number(base) + 4, bar.y + 1);
  });
  pen.restore();
}
