import { chartData } from "./charts/chart.js";
import { drawStageTimeline } from "./charts/stage-timeline.js";
import { find } from "./dom.js";

const canvas = document.querySelector("#stage-timeline");
if (canvas instanceof HTMLCanvasElement) {
  drawStageTimeline(canvas, find("#zoom-out", HTMLElement), await chartData(`${canvas.dataset.diagnosis}/timeline`));
}
