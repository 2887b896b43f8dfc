// Making pages with the real tool, and opening them in headless Chromium.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const folder = mkdtempSync(join(tmpdir(), "bosk-page-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

export const browser = await chromium.launch({
  executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
  args: ["--host-resolver-rules=MAP * ~NOTFOUND"], // Chromium would look up its makers' hosts.
});

/** Runs the tool, and returns what it printed. */
export function bosk(...words) {
  const options = { encoding: "utf8", stdio: "pipe", maxBuffer: Infinity };
  return execFileSync(process.env.BOSK ?? "build/bin/bosk", words, options);
}

/** Writes text, or anything else as JSON, and returns the file's path. */
export function scratch(name, content) {
  const path = join(folder, name);
  writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content));
  return path;
}

/** Waits until the page has drawn all that it was asked to. */
export function settle(page) {
  return page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
  );
}

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
  await settle(page);
}

/** Opens what `bosk view` makes of these words. `page.troubles` gathers errors and requests. */
export async function view(words, { prepare, ...options } = {}) {
  const path = join(folder, "page.html");
  const url = pathToFileURL(path).href;
  bosk("view", ...words, "-o", path);
  const page = await browser.newPage({ viewport: { width: 1360, height: 800 }, ...options });
  page.troubles = [];
  page.on("pageerror", (error) => page.troubles.push(error.stack));
  page.on("console", (message) => page.troubles.push(message.text()));
  page.on("request", (request) => request.url() === url || page.troubles.push(request.url()));
  page.setDefaultTimeout(20_000);
  await prepare?.(page);
  await page.goto(url);
  await settle(page);
  return page;
}

/** The words for a tree of 1,000 nodes that is busy in each of 10,000 frames. */
export function largeCase() {
  const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
  const errand = (name) => ({
    type: "sequence",
    name,
    children: [
      { type: "Ready" },
      { type: "script", params: { code: "errands += 1" } },
      { type: "parallel", children: [{ type: "Walk", params: { to: name } }, { type: "Look" }] },
    ],
  });
  const district = (number) => ({
    type: "guard",
    name: `district ${number}`,
    params: { if: `alarm <= ${number}`, abort: "both" },
    child: {
      type: "sequence",
      children: times(18, (index) => errand(`errand ${number}.${index}`)),
    },
  });
  const root = { type: "selector", children: [...times(9, district), { type: "run_forever" }] };
  const scenario = {
    frames: 10_000,
    blackboard: { alarm: 0, errands: 0 },
    leaves: { Walk: ["executing", "success", "success"], Look: ["running", "success", "success"] },
    events: times(99, (index) => ({ frame: 100 * (index + 1), set: { alarm: (index + 1) % 9 } })),
  };
  return [
    scratch("large.json", { bosk: 1, trees: { town: { root } } }),
    "--scenario",
    scratch("large.scenario.json", scenario),
  ];
}
