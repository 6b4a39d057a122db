import { time } from "../units.js";
import { colour, draw, greatest, marksAsLinks, timeAt, timeAxis } from "./chart.js";
import { inLanes } from "./lanes.js";
import { onStretchDragged } from "./zoom.js";

/**
 * @typedef {[stageId: number, attemptId: number, name: string, startMs: number, durationMs: number, finding: string, failed: boolean]} Row
 * @typedef {ReturnType<typeof stageOf> & { lane: number }} Stage
 * @typedef {{ fromMs: number, toMs: number }} Stretch
 */

const MOST_LANES = 8;
const LANE_PIXELS = 30;
const AXIS_PIXELS = 34;
/** About the chart's width in pixels. */
const COLUMNS = 1000;

/** @type {{ has: (stage: Stage) => boolean, fill: string, edge?: string, ink?: string, pixels: number, columns: number }[]} */
const KINDS = [
  { has: (stage) => stage.failed, fill: "card", edge: "red", ink: "red", pixels: 24, columns: 5 },
  {
    has: (stage) => !stage.failed && stage.finding !== "",
    fill: "found-mark",
    ink: "on-found-mark",
    pixels: 24,
    columns: 3,
  },
  { has: (stage) => !stage.failed && stage.finding === "", fill: "quiet-mark", pixels: 10, columns: 1 },
];

/** @param {Row} row */
function stageOf([stageId, attemptId, name, startMs, durationMs, finding, failed]) {
  return { stageId, attemptId, name, startMs, durationMs, finding, failed };
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {HTMLElement} zoomOut
 * @param {Row[]} rows
 */
export function drawStageTimeline(canvas, zoomOut, rows) {
  const { placed, lanes } = inLanes(rows.map(stageOf), MOST_LANES);
  const ends = placed.map((stage) => stage.startMs + stage.durationMs);
  const whole = { fromMs: 0, toMs: Math.max(1, Number(canvas.dataset.duration), greatest(ends)) };
  let shown = whole;
  canvas.parentElement?.style.setProperty("height", `${lanes * LANE_PIXELS + AXIS_PIXELS}px`);
  const redraw = draw(canvas, () => describe(placed, lanes, shown, String(canvas.dataset.diagnosis)));

  /** @param {Stretch} stretch */
  function show(stretch) {
    shown = stretch;
    zoomOut.hidden = stretch === whole;
    redraw();
  }
  onStretchDragged(canvas, (from, to) => show({ fromMs: Math.max(0, timeAt(canvas, from)), toMs: timeAt(canvas, to) }));
  zoomOut.addEventListener("click", () => show(whole));
}

/**
 * The stages in the stretch, and of those that start in one column of a lane only the longest.
 * @param {Stage[]} stages
 * @param {Stretch} stretch
 * @param {number} columnMs
 */
function visible(stages, { fromMs, toMs }, columnMs) {
  /** @type {Map<number, Stage>} */
  const byCell = new Map();
  for (const stage of stages.filter((each) => each.startMs <= toMs && each.startMs + each.durationMs >= fromMs)) {
    const cell = Math.floor(stage.startMs / columnMs) * MOST_LANES + stage.lane;
    if (stage.durationMs >= (byCell.get(cell)?.durationMs ?? 0)) {
      byCell.set(cell, stage);
    }
  }
  return [...byCell.values()];
}

/**
 * @param {Stage[]} all
 * @param {number} lanes
 * @param {Stretch} stretch
 * @param {string} diagnosis the report's address
 * @returns {import("chart.js").ChartConfiguration<"bar", { x: number[], y: number }[]>}
 */
function describe(all, lanes, stretch, diagnosis) {
  const columnMs = (stretch.toMs - stretch.fromMs) / COLUMNS;
  const byKind = KINDS.map((kind) => visible(all.filter(kind.has), stretch, columnMs));
  return {
    type: "bar",
    data: {
      datasets: KINDS.map((kind, at) => ({
        data: byKind[at].map(({ lane, startMs, durationMs }) => ({
          y: lane,
          x: [Math.max(startMs, stretch.fromMs), startMs + Math.max(durationMs, kind.columns * columnMs)],
        })),
        backgroundColor: colour(kind.fill),
        borderColor: colour(kind.edge ?? "card"),
        borderWidth: kind.edge ? 2 : byKind[at].length < 100 ? 0.5 : 0,
        borderSkipped: false,
        barThickness: kind.pixels,
        grouped: false,
      })),
    },
    options: {
      indexAxis: "y",
      scales: {
        x: timeAxis(stretch.toMs, stretch.fromMs),
        y: { type: "linear", display: false, reverse: true, offset: false, min: -0.5, max: lanes - 0.5 },
      },
      plugins: {
        legend: { display: false },
        tooltip: {
          displayColors: false,
          yAlign: "center",
          filter: (_mark, at) => at === 0,
          callbacks: { title: () => "", label: (mark) => tooltip(byKind[mark.datasetIndex][mark.dataIndex]) },
        },
      },
      ...marksAsLinks((mark) => {
        const { stageId, attemptId } = byKind[mark.datasetIndex][mark.index];
        return `${diagnosis}/stages/${stageId}/${attemptId}`;
      }),
    },
    plugins: [{ id: "labels", afterDatasetsDraw: (chart) => byKind.forEach((stages, at) => label(chart, stages, at)) }],
  };
}

/** @param {Stage} stage */
function tooltip({ stageId, name, durationMs, failed, finding }) {
  return [
    `Stage ${stageId}: ${name.slice(0, 60)}`,
    [time(durationMs), failed && "failed", finding].filter(Boolean).join(" · "),
  ];
}

/**
 * Writes each stage's id and finding on its bar, as far as they fit.
 * @param {import("chart.js").Chart} chart
 * @param {Stage[]} stages
 * @param {number} kind
 */
function label(chart, stages, kind) {
  const { ink } = KINDS[kind];
  if (!ink) {
    return;
  }
  const pen = chart.ctx;
  pen.save();
  pen.font = `600 12px ${getComputedStyle(chart.canvas).fontFamily}`;
  pen.fillStyle = colour(ink);
  pen.textBaseline = "middle";
  chart.getDatasetMeta(kind).data.forEach((bar, at) => {
    const { base, width } = bar.getProps(["base", "width"]);
    const { stageId, finding } = stages[at];
    const text = [`${stageId} ${finding}`, `${stageId}`].find(
      (each) => pen.measureText(each).width + 8 < Number(width),
    );
    pen.fillText(text ?? "", Number(base) + 4, bar.y + 1);
  });
  pen.restore();
}
