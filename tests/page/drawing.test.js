// The page without a trace: layout, moving about, search, folding and themes.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { ALARM, SENTRY, boxes, count, texts } from "./checks.js";
import { bosk, press, scratch, settle, view } from "./support.js";

const CORPUS = "../shared/corpus";
const FILES = [
  "samples/sentry.json",
  "samples/imported/door.xml",
  "samples/imported/door.b3.json",
  "samples/imported/visitor.bt.json",
  ...["btcpp/nav2-route-graph.xml", "behavior3/mmoarpg-zt.b3", "tgstation/escape_captivity.bt.json"]
    .map((file) => `${CORPUS}/${file}`)
    .filter(existsSync),
];

async function assertTidy(page) {
  const all = await boxes(page);
  const parents = await page.$eval("#data", (data) => JSON.parse(data.textContent).parents);
  const isAcross = all[1].left > all[0].right;
  const middle = (box) => (isAcross ? box.top + box.bottom : box.left + box.right) / 2;
  all.forEach((box, node) => {
    const overlaps = (other) =>
      other.left < box.right &&
      box.left < other.right &&
      other.top < box.bottom &&
      box.top < other.bottom;
    assert.equal(all.filter(overlaps).length, 1, `node ${node} overlaps another`);
    const middles = all.filter((_, child) => parents[child] === node).map(middle);
    assert.deepEqual(
      middles,
      middles.toSorted((a, b) => a - b),
    );
    if (middles.length) assert.ok(Math.abs(middles[0] + middles.at(-1) - 2 * middle(box)) < 3);
  });
}

for (const file of FILES) {
  test(`${file} is drawn whole and tidily both ways, and can be run`, async () => {
    const page = await view([file, "--frames", "3"]);
    await press(page, "e", "ArrowRight");
    assert.equal(await count(page, ".card"), bosk("show", file).trimEnd().split("\n").length);
    assert.ok((await count(page, ".card.now")) > 0);
    await assertTidy(page);
    await press(page, "r");
    await assertTidy(page);
  });
}

test("without a trace there is no timeline, and a node tells of itself", async () => {
  const page = await view(["samples/sentry.json"]);
  assert.equal(await page.isVisible("footer"), false);
  await page.click("#node-10");
  await settle(page);
  assert.match(await page.innerText("#details"), /claim.*No more than two.*tokens\s+2.*Holds one/s);
  await press(page, "w", "a");
  assert.deepEqual(await texts(page, ".selected .title"), ["foe"]);
});

test("dragging pans, the wheel zooms about the pointer, and F fits", async () => {
  const page = await view(["samples/sentry.json"]);
  const [start] = await boxes(page);
  await page.mouse.move(start.x + 10, start.y + 10);
  await page.mouse.down();
  await page.mouse.move(start.x + 110, start.y + 60);
  await page.mouse.up();
  await settle(page);
  const [moved] = await boxes(page);
  assert.deepEqual([moved.x - start.x, moved.y - start.y].map(Math.round), [100, 50]);
  assert.equal(await count(page, ".selected"), 0);
  await page.mouse.move(moved.x, moved.y);
  await page.mouse.wheel(0, -200);
  await settle(page);
  const [zoomed] = await boxes(page);
  assert.ok(
    zoomed.width > moved.width * 1.3 && Math.hypot(zoomed.x - moved.x, zoomed.y - moved.y) < 2,
  );
  await press(page, "f");
  assert.equal(Math.round((await boxes(page))[0].x), Math.round(start.x));
});

test("a folded node stays in place and counts what it hides, and a search opens it", async () => {
  const page = await view(["samples/sentry.json"]);
  const before = (await boxes(page))[7];
  await page.dblclick("#node-7");
  await settle(page);
  assert.equal(await count(page, ".card"), 21 - 5);
  assert.deepEqual(await texts(page, "#node-7 .handle"), ["+5"]);
  assert.equal(Math.round((await boxes(page))[7].x), Math.round(before.x));
  await press(page, "Escape", "/", ..."TARGET stri");
  assert.deepEqual(await texts(page, ".found .title, #found"), ["1 found", "sees a foe"]);
  await press(page, "Enter");
  assert.deepEqual(await texts(page, ".selected .title, #found"), ["1 of 1", "Strike"]);
  await press(page, "Escape");
  assert.equal(await count(page, ".found"), 0);
  await page.hover("#node-3");
  await page.click("#node-3 .handle");
  await settle(page);
  assert.equal(await count(page, ".card"), 4);
});

/** The texts whose contrast with what lies behind them is less than the 4.5 that WCAG asks. */
function faintTexts(page) {
  return page.evaluate(() => {
    const paint = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
    const luminance = (colour) => {
      paint.fillStyle = colour;
      paint.fillRect(0, 0, 1, 1);
      const [r, g, b] = [...paint.getImageData(0, 0, 1, 1).data].map((byte) =>
        byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4,
      );
      return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    const behind = (element) => {
      const shape =
        element.matches("text") &&
        element.parentNode.querySelector(":scope > .body, .tag:scope > rect");
      const { backgroundColor } = getComputedStyle(element);
      if (shape) return getComputedStyle(shape).fill;
      return backgroundColor === "rgba(0, 0, 0, 0)"
        ? behind(element.parentElement)
        : backgroundColor;
    };
    return [...document.querySelectorAll("body :not(script, title)")]
      .filter((element) => element.checkVisibility() && element.lastChild instanceof Text)
      .filter((element) => {
        const { fill, color } = getComputedStyle(element);
        const ratio =
          luminance(element.matches("text") ? fill : color) / luminance(behind(element));
        return Math.max(ratio, 1 / ratio) < 4.5;
      })
      .map((element) => element.textContent);
  });
}

test("it follows the system's theme, T switches, and text is legible in both", async () => {
  const page = await view(SENTRY, { colorScheme: "dark" });
  const red = () =>
    page.$eval("body", (body) => Number(getComputedStyle(body).backgroundColor.match(/\d+/)));
  for (const isDark of [true, false]) {
    assert.equal((await red()) < 128, isDark);
    for (const keys of [["Home"], ["]", "]", "s"], ["h", "h"], ["h", "/", "e"]]) {
      await press(page, ...keys);
      assert.deepEqual(await faintTexts(page), []);
    }
    await press(page, "Escape", "t");
  }
});

test("the help lists the keys, and every button has a name", async () => {
  const page = await view(ALARM);
  await press(page, "?");
  assert.match(await page.innerText("#help"), /Next interrupt\s+]/);
  await press(page, "Escape");
  assert.equal(await page.isVisible("#help"), false);
  assert.equal(await count(page, "button[data-icon]:not([aria-label])"), 0);
});

test("hostile names and values stay text", async () => {
  const names = [
    "</script><img src=x onerror=alert(1)>",
    "<!--<script>",
    '"DATA"',
    "__proto__",
    "constructor",
    "a\u202eb\u001b",
  ];
  const children = names.map((name) => ({
    type: name,
    name,
    id: name,
    note: name,
    params: { [name]: name },
  }));
  const file = scratch("<b>.json", {
    bosk: 1,
    trees: { [names[0]]: { root: { type: "sequence", children } } },
  });
  const blackboard = Object.fromEntries(names.slice(0, -1).map((name) => [name, name]));
  const page = await view([file, "--scenario", scratch("<i>.json", { frames: 1, blackboard })]);
  assert.equal(await page.title(), `${names[0]} · Bosk`);
  assert.match(await page.innerText("#subtitle"), /^<b>.json.*<i>.json$/);
  await press(page, "s", "s", "s");
  for (const name of [...names.slice(0, -1), "a\\u202eb\\u001b"]) {
    assert.deepEqual(await texts(page, "#details :is(h2 span, .note)"), [name, name]);
    assert.ok((await texts(page, "#events b")).includes(name));
    await press(page, "d");
  }
  assert.deepEqual(
    await texts(page, "#blackboard .value"),
    Object.keys(blackboard).map((name) => `"${name}"`),
  );
  assert.equal(await count(page, "img, i, script"), 2);
});

test("the page's policy lets it load nothing and make no markup from text", async () => {
  const page = await view(["samples/hello.json"]);
  await assert.rejects(
    page.evaluate(() => (document.body.innerHTML = "<p>")),
    /TrustedHTML/,
  );
  const refused = page.evaluate(
    () =>
      new Promise((done) => {
        addEventListener(
          "securitypolicyviolation",
          (event) => event.blockedURI === "data" && done(event.effectiveDirective),
        );
        fetch("data:,").then(
          () => done("fetched"),
          () => {},
        );
      }),
  );
  assert.equal(await refused, "connect-src");
  await settle(page);
  page.troubles.length = 0;
});
