// Uses the extension as a person would, in a copy of examples/.
// .ci/editors runs it with a temporary home folder: editor.mjs VSIX [--screenshot]

import assert from "node:assert/strict";
import console from "node:console";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import process from "node:process";
import { data, eventually, open, writeJson } from "./code-server.mjs";

const [vsix, option] = process.argv.slice(2);
const folder = path.join(os.homedir(), "examples");
const inFolder = (name) => path.join(folder, name);
/** For one try within `eventually`. */
const briefly = { timeout: 5000 };

// The workspace names a program of its own, which leaves a mark if it is ever run.
const mark = path.join(os.homedir(), "was-run");
const ownProgram = inFolder(".vscode/gglint");
writeJson(inFolder(".vscode/settings.json"), { "gglint.path": ".vscode/gglint" });
fs.writeFileSync(ownProgram, `#!/bin/sh\necho "$1" >>'${mark}'\nexec '${data}'/extensions/*/out/gglint "$@"\n`);
fs.chmodSync(ownProgram, 0o755);
const serversRun = () => fs.readFileSync(mark, "utf8").match(/server/g)?.length;

const page = await open(vsix, folder);
const line = (text) => page.locator(".editor-instance .view-line", { hasText: text });
const finding = (rule) => page.locator(".markers-panel .monaco-list-row", { hasText: rule }).first();
const squiggle = page.locator(".squiggly-warning, .squiggly-error").first();
const hover = page.locator(".monaco-hover:visible");
const startOfLine = { position: { x: 15, y: 8 }, ...briefly };

let [passed, failed] = [0, 0];
async function test(name, body) {
  try {
    await body();
    passed += 1;
    console.log(`ok    ${name}`);
  } catch (error) {
    failed += 1;
    console.log(`FAIL  ${name}\n${error.stack}\n${await page.locator("body").innerText()}`);
  }
}

/** Picks a file, or a command if the text starts with `>`. */
const pick = (text) =>
  eventually(async () => {
    await page.keyboard.press("Escape");
    await page.keyboard.press("F1");
    await page.locator(".quick-input-box input").fill(text, briefly);
    const label = path.basename(text.replace(">", ""));
    const row = page.locator(".quick-input-list .monaco-list-row", { hasText: label });
    await row.first().click(briefly);
  });

const hoverAt = (text, expected) =>
  eventually(async () => {
    await page.keyboard.press("Escape");
    await line(text).click(startOfLine);
    await page.mouse.move(0, 0);
    await page.keyboard.press("Control+K");
    await page.keyboard.press("Control+I");
    return hover.filter({ hasText: expected }).innerText(briefly);
  });

await test("both headline findings appear", async () => {
  await page.getByRole("treeitem", { name: "standby" }).waitFor();
  await pick("rshop.prm");
  await squiggle.waitFor({ state: "attached" });
  await pick(">View: Focus Problems");
  await finding("handlecollisions-unbounded").waitFor();
  await finding("keyless-lob-table").waitFor();
});

await test("an untrusted workspace cannot choose the program", async () => {
  await page.locator(".statusbar").getByText("Restricted Mode").waitFor();
  assert(!fs.existsSync(mark));
});

await test("a hover explains the scope", async () => {
  const text = await hoverAt(/^HANDLECOLLISIONS/, /SHOP\.PAYMENT\s*→/);
  assert.doesNotMatch(text, /CUSTOMER/);
});

await test("inlay hints mark the covered mappings", async () => {
  await line(/shop_dr\.payment;.*collision/i).waitFor();
  assert.doesNotMatch(await line("shop_dr.customer").innerText(), /collision/i);
});

if (option === "--screenshot") {
  await test("the screenshot is taken", async () => {
    await pick(">View: Toggle Panel Visibility");
    await pick(">View: Toggle Primary Side Bar Visibility");
    await hoverAt("shop_dr.review", "WHERE");
    await page.screenshot({
      clip: { ...(await page.locator(".part.editor").boundingBox()), width: 1010, height: 530 },
      path: path.join(import.meta.dirname, "../../../docs/images/vscode.png"),
    });
    await pick(">View: Focus Problems");
  });
}

await test("a quick fix clears the finding", async () => {
  await finding("handlecollisions-unbounded").waitFor();
  await eventually(async () => {
    // A click can arrive and still time out.
    if (await line(/^NOHANDLECOLLISIONS/).isVisible()) return;
    await page.keyboard.press("Escape");
    await line("shop_dr.item").click(startOfLine);
    await page.keyboard.press("Control+.");
    // The menu ignores clicks until the pointer has moved over it.
    await page.mouse.move(0, 0);
    await page.mouse.move(600, 300, { steps: 3 });
    await page.locator(".action-widget .monaco-list-row", { hasText: "after this MAP" }).click(briefly);
  });
  await line(/^NOHANDLECOLLISIONS/).waitFor();
  await finding("handlecollisions-enabled").waitFor();
  await finding("handlecollisions-unbounded").waitFor({ state: "detached" });
});

await test("changes on disk to an include and to gglint.toml reach the open file", async () => {
  fs.appendFileSync(inFolder("standby/dirprm/common.mac"), "NOSUCHPARAMETER\n");
  await finding("NOSUCHPARAMETER").waitFor();
  await finding("keyless-lob-table").waitFor();
  const config = inFolder("gglint.toml");
  fs.writeFileSync(config, `ignore = ["keyless-lob-table"]\n${fs.readFileSync(config, "utf8")}`);
  await finding("keyless-lob-table").waitFor({ state: "detached" });
  await finding("handlecollisions-enabled").waitFor();
});

for (const name of ["standby/GLOBALS", "UPPER.PRM", "template.prm.j2", "standby/dirprm/any.inc", "maps.inc"]) {
  await test(`${name} is checked`, async () => {
    const typo = `TYPO${passed + failed}X`;
    const first = name === "maps.inc" ? "MAP a.b, TARGET c.d;" : "CHECKPOINTSECS 5";
    fs.writeFileSync(inFolder(name), `${first}\n${typo}\n`);
    await pick(name);
    await line(typo).waitFor();
    await squiggle.waitFor({ state: "attached" });
  });
}

await test("a trusted workspace can choose the program", async () => {
  await pick(">Workspaces: Manage Workspace Trust");
  await page.getByRole("button", { name: /^Trust\b/ }).first().click();
  await eventually(() => assert(serversRun() >= 1));
});

await test("the restart command starts a new server", async () => {
  const before = serversRun();
  await pick(">gglint: Restart Server");
  await eventually(() => assert(serversRun() > before));
});

await test("a missing program gets a message that says how to install it", async () => {
  fs.rmSync(ownProgram);
  await pick(">gglint: Restart Server");
  await page.locator(".notification-toast", { hasText: /no program.*cargo install/ }).waitFor();
});

await page.context().browser().close();
console.log(`VS Code: ${passed} passed, ${failed} failed`);
process.exit(failed === 0 ? 0 : 1);
