/** @typedef {{ x: number, y: number }} Point */

/** @param {number[]} values */
export function median(values) {
  return values.toSorted((one, other) => one - other)[Math.floor((values.length - 1) / 2)] ?? 0;
}

/**
 * A line for the eye, of time against input: through the middle of the small tasks, and the middle of the big ones.
 * Medians keep a few slow tasks from bending it. Where the inputs are alike, it is level.
 * @param {Point[]} points
 * @returns {(input: number) => number}
 */
export function typicalTime(points) {
  const byInput = points.toSorted((one, other) => one.x - other.x);
  const most = byInput.at(-1)?.x ?? 0;
  const usual = middle(byInput);
  const small = middle(byInput.filter((point) => point.x <= usual.x));
  const big = middle(byInput.filter((point) => point.x >= most / 2));
  if (big.x <= small.x * 1.5) {
    return () => usual.y;
  }
  const slope = Math.max(0, (big.y - small.y) / (big.x - small.x));
  return (input) => small.y + slope * (input - small.x);
}

/** @param {Point[]} points */
function middle(points) {
  return { x: median(points.map(({ x }) => x)), y: median(points.map(({ y }) => y)) };
}
