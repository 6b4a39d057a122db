const LEAST_DRAG_PIXELS = 8;

/**
 * Lets the mouse drag out a stretch of a chart's width.
 * @param {HTMLCanvasElement} canvas
 * @param {(fromPixel: number, toPixel: number) => void} onDragged
 */
export function onStretchDragged(canvas, onDragged) {
  const selection = document.createElement("div");
  selection.className = "selection";
  /** @type {number | undefined} */
  let start;
  let dragged = false;
  /** @param {number} from @param {PointerEvent} to */
  const stretch = (from, to) => [Math.min(from, to.offsetX), Math.max(from, to.offsetX)];

  canvas.addEventListener("pointerdown", (event) => {
    dragged = false;
    if (event.button === 0) {
      start = event.offsetX;
      canvas.setPointerCapture(event.pointerId);
    }
  });
  canvas.addEventListener("pointermove", (event) => {
    if (start !== undefined && Math.abs(event.offsetX - start) >= LEAST_DRAG_PIXELS) {
      const [from, to] = stretch(start, event);
      Object.assign(selection.style, { left: `${from}px`, width: `${to - from}px` });
      canvas.after(selection);
    }
  });
  canvas.addEventListener("pointerup", (event) => {
    if (start !== undefined && selection.isConnected) {
      const [from, to] = stretch(start, event);
      dragged = true;
      onDragged(from, to);
    }
  });
  // The click that ends a drag must not open the mark under it.
  canvas.addEventListener("click", (event) => dragged && event.stopImmediatePropagation(), { capture: true });
  canvas.addEventListener("lostpointercapture", () => {
    start = undefined;
    selection.remove();
  });
}
