// Reads the HTML report in Chromium, as the person who gets it by mail would. It opens only local
// files. .ci/report runs it: report.test.mjs PROGRAM [--screenshot]

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import process from "node:process";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import which from "which";

const [program, option] = process.argv.slice(2);
const root = path.join(import.meta.dirname, "../..");
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "gglint-report-"));
const browser = await chromium.launch({ executablePath: await which("chromium") });
after(async () => {
  await browser.close();
  fs.rmSync(scratch, { recursive: true });
});

/** Writes a project, and gives the path of its report. */
function report(files, { from } = {}) {
  const folder = fs.mkdtempSync(path.join(scratch, "project-"));
  if (from) fs.cpSync(from, folder, { recursive: true });
  for (const [name, text] of Object.entries(files)) {
    const file = path.join(folder, name);
    fs.writeFileSync(file, typeof text === "string" ? text : text(fs.readFileSync(file, "utf8")));
  }
  const html = execFileSync(program, ["report", "--output-format", "html"], { cwd: folder, maxBuffer: 1e8 });
  fs.writeFileSync(`${folder}.html`, html);
  return `${folder}.html`;
}

/** Opens a report. The test fails if the page logs an error, breaks its policy or loads anything. */
async function read(file, options, use) {
  const page = await browser.newPage({ viewport: { width: 1100, height: 900 }, ...options });
  const [address, trouble] = [pathToFileURL(file).href, []];
  page.on("console", (message) => trouble.push(message.text()));
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("request", (request) => request.url() === address || trouble.push(request.url()));
  await page.goto(address);
  await use(page);
  assert.deepEqual(trouble, []);
  await page.close();
}

const names = (page) => page.locator("#list .name").allTextContents();
const overflows = (page) => page.locator("html").evaluate((it) => it.scrollWidth > it.clientWidth);
const style = (page, name) =>
  page.locator("body").evaluate((it, name) => it.computedStyleMap().get(name).toString(), name);

// The examples, with a table that is left behind, a password and an accepted finding.
const shop = report(
  {
    "standby/dirprm/rshop.prm": (text) =>
      text
        .replace(/MAP shop.payment.*\r?\n/, "")
        .replace(/USERIDALIAS.*/, "USERID gg, PASSWORD hunter22")
        .replace("MAP shop.review", "-- gglint: ignore[handlecollisions-keyless] until 2999-01-31 reload is over\n$&"),
  },
  { from: path.join(root, "examples") },
);
const SHOP_TABLES = ["SHOP.PAYMENT", "SHOP.REVIEW", "SHOP.ITEM", "SHOP.PURCHASE"];

test("the page ranks the tables, and shows every part", () =>
  read(shop, {}, async (page) => {
    assert.equal(await page.locator("h1").textContent(), "1 table is losing data");
    assert.deepEqual(await names(page), SHOP_TABLES);
    assert.deepEqual(await page.locator("svg .title").allTextContents(), ["Extract ESHOP", "Pump PSHOP", "Replicat RSHOP"]);
    assert.match(await page.locator("#matrix tr", { hasText: "SHOP.PAYMENT" }).innerText(), /No changes/);
    assert.match(await page.locator("#matrix tr", { hasText: "SHOP.ITEM" }).innerText(), /All changes\s+SHOP_DR.ITEM/);
    assert.match(await page.locator("#accepted").innerText(), /reload is over[^]*2999-01-31/);
    assert.match(await page.locator("#others pre").innerText(), /PASSWORD \*{8}/);
    assert.doesNotMatch(await page.content(), /hunter22/);
    if (option === "--screenshot") {
      const clip = { x: 0, y: 0, width: 1100, height: 1360 };
      await page.screenshot({ path: path.join(root, "docs/images/report.png"), fullPage: true, clip });
    }
  }));

test("search, filters and details work by keyboard", () =>
  read(shop, {}, async (page) => {
    const { keyboard } = page;
    await page.locator("nav a[href='#tables']").press("Enter");
    await keyboard.press("Tab");
    await keyboard.type("dr.PURCH");
    assert.deepEqual(await names(page), ["SHOP.PURCHASE"]);
    for (const key of ["Tab", "Tab", "Tab", "Enter"]) await keyboard.press(key);
    assert.ok(await page.locator("#list pre").isVisible());
    await page.fill("#search", "");
    await page.selectOption("#impact", "loses-data");
    assert.deepEqual(await names(page), ["SHOP.PAYMENT"]);
    await page.selectOption("#impact", "none");
    assert.deepEqual(await names(page), ["SHOP.CUSTOMER", "SHOP.TMP_IMPORT"]);
    await page.selectOption("#impact", "");
    await page.selectOption("#rule", "keyless-lob-table");
    assert.deepEqual(await names(page), ["SHOP.REVIEW"]);
    await page.locator("#first a").first().press("Enter");
    assert.deepEqual(await names(page), SHOP_TABLES);
  }));

test("it reads without scripts, and offers no control that would be dead", () =>
  read(shop, { javaScriptEnabled: false }, async (page) => {
    assert.deepEqual(await names(page), SHOP_TABLES);
    assert.ok(await page.locator("#search").isHidden());
    assert.ok(await page.locator("svg").isVisible());
  }));

test("it follows dark mode, but prints dark on white with every remedy", () =>
  read(shop, { colorScheme: "dark" }, async (page) => {
    assert.equal(await style(page, "background-color"), "rgb(20, 23, 28)");
    const folded = page.locator("#table-4 pre");
    assert.ok(await folded.isHidden());
    await page.emulateMedia({ media: "print" });
    assert.equal(await style(page, "color"), "rgb(27, 32, 41)");
    assert.ok(await folded.evaluate((it) => it.checkVisibility()));
    assert.ok(await page.locator("#search").isHidden());
  }));

test("it fits a phone", () =>
  read(shop, { viewport: { width: 390, height: 800 } }, async (page) => assert.ok(!(await overflows(page)))));

/** A Replicat whose tables are all under HANDLECOLLISIONS. */
const reloading = (tables) =>
  `REPLICAT r\nUSERIDALIAS t\nHANDLECOLLISIONS\n${tables.map((it) => `MAP ${it}, TARGET dr.*;\n`).join("")}`;
const numbered = (count, name) => Array.from({ length: count }, (_, at) => name(String(at).padStart(6, "0")));

test("users' text stays text, in the page and in its data", () => {
  const markup = "</script><img src=x onerror=alert(1)><!--";
  const tables = [`a."${markup}"`, ...numbered(200, (it) => `m.t${it}`), `z."${markup}"`];
  return read(report({ "<b>r&amp;.prm": reloading(tables) }), {}, async (page) => {
    await page.fill("#search", "onerror");
    assert.deepEqual(await names(page), [`A.${markup}`, `Z.${markup}`]);
    assert.equal(await page.locator("img").count(), 0);
    assert.match(await page.locator("#list .where").last().textContent(), /<b>r&amp;\.prm:3/);
  });
});

test("100,000 tables with findings fit in 10 MB, and each can be found", () => {
  const file = report({ "r.prm": reloading(numbered(100_000, (it) => `sales.customer_address_${it}`)) });
  assert.ok(fs.statSync(file).size < 10_000_000);
  return read(file, {}, async (page) => {
    assert.equal(await page.locator("#status").textContent(), "Tables with open findings: 100,000. The first 200 are shown.");
    await page.click("#more");
    assert.equal((await names(page)).length, 400);
    await page.fill("#search", "099999");
    assert.deepEqual(await names(page), ["SALES.CUSTOMER_ADDRESS_099999"]);
    assert.match(await page.locator("#list").textContent(), /DR\.CUSTOMER_ADDRESS_099999[^]*r\.prm:3[^]*Remedy\. Put NOHANDLECOLLISIONS/);
    assert.equal(await page.locator(".left-out").count(), 0);
  });
});

test("a table past the worst 200 has its own name in a shared remedy", () => {
  const tables = numbered(300, (it) => `A.T${it}`);
  const files = {
    "e.prm": "EXTRACT e\nUSERIDALIAS s\nEXTTRAIL aa\nTABLE A.*;\n",
    "source.sql": tables.map((it) => `CREATE TABLE ${it} (n NUMBER);\n`).join(""),
  };
  return read(report(files), {}, async (page) => {
    await page.fill("#search", "000299");
    assert.match(await page.locator("#list").textContent(), /Remedy\..*A\.T000299/);
  });
});

test("tables that do not fit in 10 MB are left out, and the page says so", () => {
  const file = report({ "r.prm": reloading(numbered(80_000, (it) => `a.${"x".repeat(120)}${it}`)) });
  assert.ok(fs.statSync(file).size < 10_000_000);
  return read(file, {}, async (page) => {
    const numberIn = async (selector) => Number((await page.locator(selector).textContent()).match(/\d[\d,]*/)[0].replace(",", ""));
    assert.equal((await numberIn(".left-out")) + (await numberIn("#status")), 80_000);
    assert.ok(!(await overflows(page)));
  });
});
