import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { SHORT_LIFE_SECONDS } from "./provider.js";
import { logPath, READ_KEY, WRITE_KEY } from "./service.js";
import { chartSeries, click, heading, service, visit } from "./world.js";

const ANONYMOUS = { key: null };

async function signInWithKey(page, key) {
  await page.getByLabel("API key").fill(key);
  await page.keyboard.press("Enter");
}

async function signInAs(page, user, address) {
  await page.goto(address);
  await click(page, "link", "Sign in with your company account");
  await click(page, "link", user);
}

async function assertSignsOut(page, report) {
  await click(page, "button", "Sign out");
  await heading(page, "Sign in");
  await page.goto(report);
  await heading(page, "Sign in");
}

test("a link to a report leads through signing in with a key", () =>
  visit(ANONYMOUS, async (page) => {
    const report = await service.diagnose("hot-key-oom.zstd");
    await page.goto(report);
    await signInWithKey(page, "sd_wrong");
    await page.getByRole("alert").waitFor();
    await signInWithKey(page, WRITE_KEY);
    await heading(page, /Out of memory .* failed the run/);
    await assertSignsOut(page, report);
  }));

test("a link to a stage leads through the OIDC provider", () =>
  visit(ANONYMOUS, async (page) => {
    const stage = `${await service.diagnose("codec-zstd.zstd")}/stages/3/0`;
    await signInAs(page, "reader", stage);
    await heading(page, /Data skew/);
    await page.getByText("Team red, read only").waitFor();
    assert.notEqual((await chartSeries(page, "task-scatter")).length, 0);
    await assertSignsOut(page, stage);
  }));

test("an OIDC user with the write role uploads", () =>
  visit(ANONYMOUS, async (page) => {
    await signInAs(page, "writer", "/");
    await heading(page, "Why was the Spark job slow?");
    await page.waitForLoadState();
    await page.locator("#files").setInputFiles(logPath("codec-zstd.zstd"));
    await heading(page, /Data skew/);
  }));

test("an OIDC session outlives its first token", () =>
  visit(ANONYMOUS, async (page) => {
    await signInAs(page, "hurried", "/");
    await page.getByText("Team red").waitFor();
    await sleep(1000 * (SHORT_LIFE_SECONDS + 1));
    await page.reload();
    await page.getByText("Team red").waitFor();
  }));

test("an OIDC user of another team does not see the report", () =>
  visit(ANONYMOUS, async (page) => {
    await signInAs(page, "stranger", await service.diagnose("codec-zstd.zstd"));
    await heading(page, "Not found");
  }));

test("an OIDC user with no team is told so, and can sign in as someone else", () =>
  visit(ANONYMOUS, async (page) => {
    await signInAs(page, "teamless", "/");
    await heading(page, "No team");
    await click(page, "button", "Sign in as someone else");
    await signInAs(page, "reader", "/");
    await page.getByText("Team red").waitFor();
  }));

test("a reader is offered nothing that writes", () =>
  visit({ key: READ_KEY }, async (page) => {
    const report = await service.diagnose("codec-zstd.zstd");
    for (const address of ["/", report, `${report}/stages/3/0`]) {
      await page.goto(address);
      await page.getByText("read only").waitFor();
      assert.equal(await page.locator("main form[method=post], input[type=file]").count(), 0, address);
    }
  }));
