// Times pages of a running service that needs no sign-in: time-pages.js ADDRESS...
import { startBrowser } from "./browser.js";

const LOADS = 7;

function noteDrawing() {
  new MutationObserver(() => (globalThis.drawnAt = performance.now())).observe(document, {
    subtree: true,
    attributeFilter: ["data-drawn"],
  });
}

function timesOnceDrawn() {
  const [paint] = performance.getEntriesByName("first-contentful-paint");
  const [navigation] = performance.getEntriesByType("navigation");
  return (
    paint &&
    !document.querySelector("canvas:not([data-drawn])") && {
      html: navigation.responseEnd,
      paint: paint.startTime,
      charts: globalThis.drawnAt ?? 0,
    }
  );
}

const browser = await startBrowser();
const page = await browser.newPage();
await page.addInitScript(noteDrawing);
for (const address of process.argv.slice(2)) {
  const loads = [];
  while (loads.length < LOADS) {
    await page.goto(address);
    loads.push(await (await page.waitForFunction(timesOnceDrawn)).jsonValue());
  }
  const median = (step) => loads.map((load) => load[step]).sort((one, other) => one - other)[LOADS >> 1];
  console.log(address, ["html", "paint", "charts"].map((step) => `${step} ${Math.round(median(step))} ms`).join(", "));
}
await browser.close();
