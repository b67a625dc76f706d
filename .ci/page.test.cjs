// The HTML report in a real browser. page.sh writes the pages and runs this.
"use strict";

const assert = require("node:assert/strict");
const { after, before, test } = require("node:test");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

let browser;

before(async () => {
  browser = await chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
  });
});

after(() => browser.close());

// visit runs check on a page, which must request nothing and log no error.
async function visit(name, options, check) {
  const context = await browser.newContext({ offline: true, ...options });
  const page = await context.newPage();
  const url = pathToFileURL(`${process.env.PAGES}/${name}.html`).href;
  const faults = [];
  page.on("request", (request) => request.url() === url || faults.push(`requested ${request.url()}`));
  page.on("console", (message) => faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  await page.goto(url);
  await check(page);
  await context.close();
  assert.deepEqual(faults, []);
}

const visible = (page, selector) => page.locator(`${selector}:visible`).count();
const background = (page) => page.evaluate(() => getComputedStyle(document.body).backgroundColor);

test("the verdict, the marked words and the trace can be read without script", () =>
  visit("small", { javaScriptEnabled: false }, async (page) => {
    assert.equal(await page.textContent("#verdict"), "reject");
    const finding = page.locator('[data-rule="params/command-injection"]');
    assert.match(await finding.locator("mark").first().innerText(), /name/);
    assert.equal(await visible(finding, ".trace li"), 0);
    await finding.locator(".steps summary").click();
    assert.ok((await visible(finding, ".trace li")) >= 2);
    assert.match(await page.innerText(".matrix"), /describe_plot[^]*Returns a heading[^]*process/);
    assert.match(await page.innerText("#record"), /sha256:[0-9a-f]{64}/);
    assert.equal(await visible(page, "#filters"), 0);
  }));

test("eight servers have their rows on the first screen, the rejected one first", () =>
  visit("fleet", { viewport: { width: 1200, height: 800 } }, async (page) => {
    assert.match(await page.innerText("h1"), /reject 1 of 8 servers/i);
    const rows = page.locator(".rows tbody tr");
    assert.equal(await rows.count(), 8);
    assert.match(await rows.first().innerText(), /reject\s+plots/i);
    assert.ok((await rows.last().boundingBox()).y < 800);
  }));

test("a diff marks the changed words", () =>
  visit("diff", {}, async (page) => {
    assert.match(await page.innerText(".card"), /tools changed\s+dig/);
    assert.deepEqual([await page.innerText("del"), await page.innerText("ins")], ["a", "any"]);
  }));

test("audited text stays text", () =>
  visit("poisoned", {}, async (page) => {
    assert.notEqual(await page.title(), "planted");
    assert.equal(await page.locator("img, main script, main a").count(), 0);
    const text = await page.textContent(".matrix");
    assert.ok(text.includes("<script>document.title") && text.includes("<U+202E>"), text);
  }));

test("the theme follows the system, and the button switches it", async () => {
  const colours = {};
  for (const colorScheme of ["light", "dark"]) {
    await visit("small", { colorScheme }, async (page) => {
      const initial = await background(page);
      await page.click("#theme");
      colours[colorScheme] = [initial, await background(page)];
    });
  }
  assert.notEqual(colours.light[0], colours.dark[0]);
  assert.deepEqual(colours.light, colours.dark.toReversed());
});

test("filters narrow a hundred tools and their findings", () =>
  visit("large", {}, async (page) => {
    const [row, finding] = [".matrix tbody tr", ".finding"];
    assert.equal(await visible(page, row), 100);
    assert.match(await page.locator(row).first().innerText(), /greet/);

    await page.fill("[name=words]", "BED_42");
    assert.equal(await visible(page, row), 1);
    assert.equal(await visible(page, `${finding}.high`), 0);
    await page.fill("[name=words]", "");

    await page.check("[name=undisclosed]");
    assert.equal(await visible(page, row), await page.locator(`${row}:has(.undisclosed)`).count());
    assert.ok((await visible(page, row)) < 100);

    await page.selectOption("[name=rule]", "params/command-injection");
    assert.equal(await visible(page, finding), 1);
    await page.uncheck("[value=high]");
    assert.equal(await visible(page, finding), 0);
    assert.match(await page.innerText("#shown"), /^0 of \d+ findings/);
  }));

test("no page is wider than a phone", async () => {
  for (const name of ["small", "poisoned", "large", "fleet", "diff"]) {
    await visit(name, { viewport: { width: 380, height: 800 } }, async (page) => {
      assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= 380, name);
    });
  }
});
