// The page's table of scores.
import assert from "node:assert/strict";
import { test } from "node:test";
import { texts } from "./checks.js";
import { settle, view } from "./support.js";

const COVER = ["samples/recipes/cover.json", "--scenario", "samples/recipes/cover.test.json"];

async function show(page, node, frame) {
  await page.fill("#frame", String(frame));
  await page.press("#frame", "Enter");
  await settle(page);
  await page.click(`#node-${node}`, { force: true });
  await settle(page);
}

test("a search that a budget spreads over frames shows as one table, best first", async () => {
  const page = await view(COVER);
  await show(page, 3, 4);
  assert.deepEqual(await texts(page, ".scores th[scope=row]"), [
    "(-4, 0, 0)",
    "(0, 0, 2)",
    "(-12, 0, 0)",
    "(8, 0, 0)",
  ]);
  assert.deepEqual(await texts(page, ".scores .chosen th"), ["(-4, 0, 0)"]);
  assert.deepEqual(await texts(page, ".scores tr:last-child td"), ["–", "0", "–", "–"]);
  assert.deepEqual(page.troubles, []);
});

test("a utility node shows its children's scores", async () => {
  const page = await view(COVER);
  await show(page, 1, 3);
  assert.deepEqual(await texts(page, ".scores th[scope=row]"), ["take cover", "Shoot"]);
  assert.deepEqual(await texts(page, ".scores .chosen th"), ["take cover"]);
});
