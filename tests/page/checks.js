// What the tests of the page share.
import assert from "node:assert/strict";
import { after, afterEach } from "node:test";
import { browser } from "./support.js";

after(() => browser.close());

// No test may leave an error, a warning or a request for anything but the page.
afterEach(async () => {
  const pages = browser.contexts().flatMap((context) => context.pages());
  const troubles = pages.flatMap((page) => page.troubles);
  await Promise.all(pages.map((page) => page.close()));
  assert.deepEqual(troubles, []);
});

export const SENTRY = ["samples/sentry.json", "--scenario", "samples/sentry.scenario.json"];
export const ALARM = ["samples/alarm.json", "--scenario", "samples/alarm.scenario.json"];

export const texts = (page, selector) => page.locator(selector).allTextContents();
export const count = (page, selector) => page.locator(selector).count();
export const frame = async (page) => Number(await page.inputValue("#frame"));

/** The title and state of each node that has one, as a screen reader is told them. */
export function states(page) {
  return page.$$eval(".card:not(.idle)", (cards) =>
    cards.map(
      (card) => `${card.querySelector(".title").textContent} ${card.ariaLabel.split(": ").at(-1)}`,
    ),
  );
}

/** Where each node that is shown lies on the screen. */
export function boxes(page) {
  return page.$$eval(".card .body", (bodies) =>
    bodies.map((body) => body.getBoundingClientRect().toJSON()),
  );
}
