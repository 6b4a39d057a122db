import assert from "node:assert/strict";
import { test } from "node:test";
import { chartSeries, click, heading, service, visit } from "./world.js";

test("a failed gate leads to its pipeline's trend, and to two runs side by side", () =>
  visit({}, async (page) => {
    const night = (name) => service.diagnose(`billing-${name}.zstd`, `&pipeline=billing&runId=${name}`);
    await night("healthy");
    const failed = await night("hot-key");
    await night("remedied");

    await page.goto(failed);
    assert.match(await page.getByLabel("Gate").innerText(), /Gate failed\s+Data skew/);
    await page.getByRole("link", { name: "billing", exact: true }).click();
    await heading(page, "The latest run passed its gate.");
    const [durations] = await chartSeries(page, "run-trend");
    assert.deepEqual(
      durations.data.map((ms) => Math.round(ms / 1000)),
      [16, 16, 9],
    );

    await click(page, "button", "Compare the two runs");
    await page.getByText(/^Fixed: Data skew/).waitFor();
  }));

test("the home page filters by pipeline and verdict", () =>
  visit({}, async (page) => {
    await service.diagnose("hot-key-oom.zstd", "&pipeline=filtered");
    await service.diagnose("codec-zstd.zstd", "&pipeline=filtered");
    await page.goto("/");
    await page.locator(".filters").getByLabel("Pipeline").fill("filtered");
    await page.getByLabel("Verdict").selectOption("Out of memory");
    await click(page, "button", "Filter");
    await page.getByRole("link", { name: "Clear" }).waitFor();
    assert.deepEqual(await page.locator("tbody a b").allInnerTexts(), ["hot-key-oom"]);
  }));
