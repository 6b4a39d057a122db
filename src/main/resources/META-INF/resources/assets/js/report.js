import { getJson } from "./api.js";
import { drawStageTimeline } from "./charts/stage-timeline.js";

const canvas = document.querySelector("#stage-timeline");
if (canvas instanceof HTMLCanvasElement) {
  const diagnosis = String(canvas.dataset.diagnosis);
  drawStageTimeline(canvas, await getJson(`${diagnosis}/timeline`), diagnosis);
}
