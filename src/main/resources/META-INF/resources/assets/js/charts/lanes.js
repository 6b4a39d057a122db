/**
 * Gives spans that overlap in time different lanes. With all lanes taken, a span shares the one that is free first.
 * @template {{ startMs: number, durationMs: number }} Span
 * @param {Span[]} spans
 * @param {number} mostLanes
 * @returns {{ placed: (Span & { lane: number })[], lanes: number }}
 */
export function inLanes(spans, mostLanes) {
  /** @type {number[]} */
  const freeAt = [];
  const placed = spans
    .toSorted((one, other) => one.startMs - other.startMs)
    .map((span) => {
      // Spark notes a task's end just after it has launched the next in that slot.
      const slack = Math.min(50, span.durationMs / 4);
      let lane = freeAt.findIndex((end) => end <= span.startMs + slack);
      if (lane < 0) {
        lane = freeAt.length < mostLanes ? freeAt.length : freeAt.indexOf(Math.min(...freeAt));
      }
      freeAt[lane] = Math.max(freeAt[lane] ?? 0, span.startMs + span.durationMs);
      return { ...span, lane };
    });
  return { placed, lanes: Math.max(1, freeAt.length) };
}
