// The page with a trace.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ALARM, SENTRY, count, frame, states, texts } from "./checks.js";
import { bosk, largeCase, press, scratch, settle, view } from "./support.js";

const story = (page) => page.textContent("#story");

test("each state has a mark of its own, and a notification shows its way up", async () => {
  const page = await view(ALARM);
  const first = [
    "alarm open",
    "sequence open",
    "SeesThief success",
    "parallel open",
    "Chase executing",
    "Shout running",
  ];
  assert.deepEqual(await states(page), first);
  const marks = await page.$$eval("#legend path", (paths) =>
    paths.map((path) => path.getAttribute("d")),
  );
  assert.equal(new Set(marks).size, 10);
  assert.equal(
    await page.getAttribute("#node-4 .badge path", "d"),
    await page.getAttribute("#legend .executing path", "d"),
  );
  assert.deepEqual(await texts(page, "#annotations .notify .tag"), ["notified", "notified"]);
  assert.equal((await page.getAttribute("#notifications path", "d")).match(/M/g).length, 3);
  assert.ok(
    (await texts(page, "#events .notify")).includes(
      "Chase notifies parallel, then the root: executing",
    ),
  );

  await press(page, "ArrowRight");
  assert.equal(await count(page, "#annotations .tag"), 0);
  assert.equal(await count(page, "#node-2.success:not(.now)"), 1);
  await press(page, "ArrowRight", "ArrowRight");
  assert.deepEqual((await states(page)).slice(-2), ["Chase paused", "Shout paused"]);
  assert.deepEqual(await texts(page, ".cause"), ["pause command", "pause command"]);
  await press(page, "End");
  assert.deepEqual((await states(page)).slice(-2), ["Chase success", "Shout interrupted"]);
  assert.deepEqual(await texts(page, ".cause"), ["cut short by parallel"]);
  await press(page, "Home");
  assert.deepEqual(await states(page), first);
});

test("an interrupt names its cause, and the blackboard shows what changed", async () => {
  const page = await view(SENTRY);
  await press(page, "]");
  assert.equal(
    await story(page),
    "MoveTo was interrupted by “heard something”, because signal noise came",
  );
  await press(page, "]", "]");
  assert.equal(await frame(page), 11);
  assert.equal(
    await story(page),
    "subplan was interrupted by “badly hurt”, because health changed",
  );
  assert.equal(await count(page, ".cause .arrow"), 1);
  assert.deepEqual(await texts(page, "#blackboard .changed > span, #blackboard s"), [
    "health",
    "1005",
    "100",
  ]);
  await press(page, "ArrowRight");
  assert.equal(await count(page, "#blackboard .changed"), 0);
  await page.click("#blackboard .row:has-text('foe')");
  await settle(page);
  assert.deepEqual([await frame(page), await story(page)], [5, "foe became #0x7, by find_target"]);
});

test("stepping by event goes through the list, forwards and back", async () => {
  const page = await view(ALARM);
  const events = await texts(page, "#events .row");
  for (const event of events.toReversed().slice(1)) {
    await press(page, "ArrowUp");
    assert.equal(await story(page), event);
  }
  assert.deepEqual(await states(page), []);
  await press(page, "ArrowDown", "ArrowDown");
  assert.deepEqual(await states(page), ["alarm open"]);
  await page.click("#node-5");
  await press(page, "End", "p");
  assert.match(await story(page), /^Shout was interrupted by parallel/);
});

test("it plays to the end, and the timeline scrubs and zooms", async () => {
  const page = await view(SENTRY);
  await page.selectOption("#speed", "60");
  await press(page, " ");
  await page.locator("#timeline[aria-valuenow='12']").waitFor();
  const middleOf = async (number) => {
    const { x, y, width } = await page.locator(`#lanes > text:text-is("${number}")`).boundingBox();
    return [x + width / 2, y + 30];
  };
  await page.mouse.move(...(await middleOf(3)));
  await page.mouse.down();
  await page.mouse.move(...(await middleOf(7)));
  await page.mouse.up();
  await settle(page);
  assert.equal(await frame(page), 7);
  assert.ok((await texts(page, "#lanes .span + text")).includes("badly hurt › Flee"));
  await page.mouse.wheel(0, -400);
  await settle(page);
  assert.equal(await count(page, "#lanes > text"), 8);
  await page.fill("#frame", "2");
  await press(page, "Enter", "ArrowLeft");
  assert.equal(await frame(page), 1);
});

test("the heat map gives the profile in figures, and a folded node sums what it hides", async () => {
  const { calls } = bosk("run", ...SENTRY, "--json")
    .trimEnd()
    .split("\n")
    .map(JSON.parse)
    .at(-2);
  const page = await view(SENTRY);
  await press(page, "h", "h");
  assert.deepEqual(await texts(page, ".card .figure"), calls.filter(Boolean).map(String));
  assert.equal((await texts(page, "#hottest .value"))[0], String(Math.max(...calls)));
  await press(page, "s", "x");
  assert.deepEqual(await texts(page, ".card .figure"), [String(calls.reduce((a, b) => a + b))]);
});

test("a trace that was cut off shows as far as it goes, with a notice and a heat map", async () => {
  const whole = bosk("run", ...SENTRY, "--json");
  const cut = scratch("cut.jsonl", whole.slice(0, whole.indexOf('{"frame":6') + 15));
  const page = await view(["samples/sentry.json", "--trace", cut]);
  assert.match(await page.innerText("#notice"), /cut off in frame 5/);
  await press(page, "End", "h");
  assert.equal(await frame(page), 5);
  assert.deepEqual(await texts(page, "#node-2 .figure, #hottest small"), [
    "3",
    "whole trace, this agent",
  ]);
});

test("a game's trace may start mid-pass, and hold several agents, boards and blueprints", async () => {
  const nodes = [
    { type: "root", name: "t" },
    { type: "sequence", parent: 0 },
    { type: "Walk", parent: 1 },
  ];
  const tree = {
    event: "tree",
    blueprint: 1,
    why: "start",
    state: "playing",
    loop: 3,
    open: [0, 1, 2],
  };
  const lines = [
    { event: "trace", version: 1 },
    { event: "blueprint", blueprint: 1, name: "t", nodes },
    { frame: 70, event: "board", board: 1 },
    { frame: 70, event: "key", board: 1, key: "board.alarm", value: 1, initial: true },
    { frame: 70, ...tree, tree: 1, name: "ann", index: 0, board: 1, suspended: [2] },
    { frame: 70, ...tree, tree: 2, name: "bob", index: 1, asleep: [2] },
    { frame: 71, event: "key", board: 1, key: "board.alarm", value: 2, by: 900, by_tree: 2 },
    { frame: 71, event: "of the future", tree: 1, node: 2 },
    { event: "blueprint", blueprint: 2, name: "t", nodes: [...nodes, { type: "Rest", parent: 1 }] },
    {
      frame: 72,
      ...tree,
      tree: 1,
      name: "ann",
      index: 0,
      blueprint: 2,
      why: "reload",
      suspended: [2],
    },
    { event: "profile", blueprint: 1, runs: [1, 1, 1], calls: [0, 0, 4], seconds: [0, 0, 0.0025] },
    { event: "end" },
  ];
  const root = { type: "sequence", children: [{ type: "Walk", params: { pace: 2 } }] };
  const file = scratch("t.json", { bosk: 1, trees: { t: { root } } });
  const page = await view([
    file,
    "--trace",
    scratch("t.jsonl", lines.map((line) => JSON.stringify(line)).join("\n")),
  ]);
  assert.deepEqual(await texts(page, "#agent option"), ["ann #0", "bob #1"]);
  assert.deepEqual(await states(page), ["t open", "sequence open", "Walk running"]);
  await press(page, "ArrowDown");
  assert.equal(await story(page), "board.alarm became 2, by another tree");
  await press(page, "End");
  assert.deepEqual(await texts(page, ".card > title"), [
    "t root",
    "sequence",
    "Walk pace: 2",
    "Rest",
  ]);
  assert.equal(await count(page, "#blackboard .row"), 0);
  await page.selectOption("#agent", "2");
  await settle(page);
  assert.deepEqual(await states(page), ["t open", "sequence open", "Walk sleep"]);
  await press(page, "h", "h", "h");
  assert.deepEqual(await texts(page, ".card .figure"), ["2.5 ms"]);
});

async function startCounting(page) {
  page.profiler = await page.context().newCDPSession(page);
  await page.profiler.send("Profiler.enable");
  await page.profiler.send("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
}

/** What some keys cost: elements of the tree touched, elements added, and blocks of script run. */
async function workOf(page, ...keys) {
  await page.evaluate(() => {
    window.observer?.disconnect();
    window.records = [];
    window.observer = new MutationObserver((records) => window.records.push(...records));
    window.observer.observe(document.body, { subtree: true, childList: true, attributes: true });
  });
  await page.profiler.send("Profiler.takePreciseCoverage");
  await press(page, ...keys);
  const { result } = await page.profiler.send("Profiler.takePreciseCoverage");
  const ranges = result
    .filter(({ url }) => url === page.url())
    .flatMap(({ functions }) => functions.flatMap((each) => each.ranges));
  const touched = await page.evaluate(() => ({
    cards: new Set(window.records.map(({ target }) => target.closest(".card")).filter(Boolean))
      .size,
    added: window.records.reduce((sum, { addedNodes }) => sum + addedNodes.length, 0),
  }));
  return { ...touched, blocks: ranges.reduce((sum, range) => sum + range.count, 0) };
}

test("with 1,000 nodes and 10,000 frames, the work of a move does not depend on its length", async () => {
  const page = await view(largeCase(), { prepare: startCounting });
  assert.ok((await count(page, ".card")) < 50);
  await press(page, "ArrowUp");
  assert.equal(await count(page, ".card.executing"), 1, "a step unfolds its node");
  await press(page, "e");
  assert.ok((await count(page, ".card")) < 100, "only the cards in sight are drawn");
  await press(page, "f");
  const blocks = await page.$$eval("#blocks path", (paths) =>
    paths.map((path) => path.getAttribute("d")),
  );
  assert.equal(blocks.join("").match(/M/g).length, 1002);
  const corners = new Set(blocks.map((path) => path.split("z")[0].split("L").length));
  assert.ok(corners.has(3) && corners.has(4), "states differ in outline, not only in colour");

  await press(page, "e");
  const step = await workOf(page, "ArrowRight");
  const leap = await workOf(page, "End");
  assert.equal(await frame(page), 10_000);
  const back = await workOf(page, "ArrowLeft");
  assert.ok(step.cards > 0 && step.blocks > 1000, JSON.stringify(step));
  for (const work of [step, leap, back])
    assert.ok(
      work.cards < 100 && work.added < 300 && work.blocks < 3 * step.blocks,
      JSON.stringify(work),
    );
  assert.ok((await workOf(page, "Shift+ArrowUp")).added < 40);
});
