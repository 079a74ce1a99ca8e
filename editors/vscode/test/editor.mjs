// Uses the extension as a person would, in a copy of examples/.
// .ci/editors runs it with a temporary home folder: editor.mjs VSIX [--screenshot]

import assert from "node:assert/strict";
import console from "node:console";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import process from "node:process";
import { URL } from "node:url";
import { data, eventually, open, writeJson } from "./code-server.mjs";
import { briefly, Workbench } from "./workbench.mjs";

const [vsix, option] = process.argv.slice(2);
const folder = path.join(os.homedir(), "examples");
const inFolder = (name) => path.join(folder, name);
const testFile = (name) => fs.readFileSync(path.join(import.meta.dirname, "../../test-files", name), "utf8");
const REPLICAT = "standby/dirprm/rshop.prm";

// The workspace names a program of its own, which leaves a mark if it is ever run.
const mark = path.join(os.homedir(), "was-run");
const ownProgram = inFolder(".vscode/gglint");
writeJson(inFolder(".vscode/settings.json"), { "gglint.path": ".vscode/gglint" });
fs.writeFileSync(ownProgram, `#!/bin/sh\necho "$1" >>'${mark}'\nexec '${data}'/extensions/*/out/gglint "$@"\n`);
fs.chmodSync(ownProgram, 0o755);
const serversRun = () => fs.readFileSync(mark, "utf8").match(/server/g)?.length;

// This project has a `.prm` file of another program, and files in the languages that gglint serves.
const unrelated = path.join(os.homedir(), "unrelated");
writeJson(path.join(unrelated, "package.json"), {});
fs.writeFileSync(path.join(unrelated, "charmm.prm"), "* CHARMM parameters\nBONDS\nCA CA 305.0 1.375\n");

const page = await open(vsix, unrelated);
const code = new Workbench(page, folder);
const gone = { state: "detached" };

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

/** What the extension has written to its log, in all windows. */
const log = () =>
  fs
    .globSync(path.join(data, "logs/**/gglint.log"))
    .map((file) => fs.readFileSync(file, "utf8"))
    .join("");

await test("no server starts in an unrelated project", async () => {
  await eventually(() => assert.match(log(), /No GoldenGate files were found/));
  assert.doesNotMatch(log(), /Running/);
});

await test("a problem shows in a file that was never opened", async () => {
  await page.goto(new URL(`/?folder=${encodeURIComponent(folder)}`, page.url()).href);
  await page.getByRole("treeitem", { name: "standby" }).waitFor();
  await code.run("View: Focus Problems");
  await code.finding("handlecollisions-unbounded", "rshop.prm").waitFor();
  await code.finding("keyless-lob-table", "rshop.prm").waitFor();
  assert.equal(await page.locator(".tabs-container .tab").count(), 0);
});

await test("an untrusted workspace cannot choose the program", async () => {
  await code.status("Restricted Mode").waitFor();
  assert(!fs.existsSync(mark));
});

await test("a hover explains the scope", async () => {
  await code.open(REPLICAT);
  await code.squiggle.waitFor({ state: "attached" });
  const text = await code.hoverAt(/^HANDLECOLLISIONS/m, /SHOP\.PAYMENT\s*→/);
  assert.doesNotMatch(text, /CUSTOMER/);
});

await test("a rule's name opens its page", async () => {
  await eventually(async () => {
    await code.finding("keyless-lob-table").locator("a", { hasText: "keyless-lob-table" }).click(briefly);
    await page.locator(".tab.active", { hasText: "keyless-lob-table.md" }).waitFor(briefly);
  });
  await code.line(/^#\skeyless-lob-table/).waitFor();
});

await test("inlay hints mark the covered mappings", async () => {
  await code.open(REPLICAT);
  await code.line(/shop_dr\.payment;.*collision/i).waitFor();
  assert.doesNotMatch(await code.line("shop_dr.customer").innerText(), /collision/i);
});

if (option === "--screenshot") {
  await test("the screenshot is taken", async () => {
    await code.run("View: Toggle Panel Visibility");
    await code.run("View: Toggle Primary Side Bar Visibility");
    await code.run("View: Close Other Editors in Group");
    await code.hoverAt(/MAP shop.review/, "WHERE");
    const [editor, hover] = [await page.locator(".part.editor").boundingBox(), await code.hover.boundingBox()];
    await page.screenshot({
      clip: { ...editor, height: hover.y + hover.height + 15 - editor.y },
      path: path.join(import.meta.dirname, "../../../docs/images/vscode.png"),
    });
    await code.run("View: Focus Problems");
  });
}

await test("a dated reload goes from quick fix to expiry", async () => {
  await code.open(REPLICAT);
  const before = code.read(REPLICAT);
  await code.quickFix(/^HANDLECOLLISIONS/m, /Limit HANDLECOLLISIONS to SHOP\.ITEM/);
  await code.saved(/\nHANDLECOLLISIONS\nMAP shop.item, TARGET shop_dr.item;\nNOHANDLECOLLISIONS\n/);
  await code.finding("handlecollisions-enabled").waitFor();
  await code.finding("handlecollisions-unbounded").waitFor(gone);

  await code.quickFix(/^HANDLECOLLISIONS/m, /Accept HANDLECOLLISIONS for SHOP\.ITEM until/);
  const comment = /ignore\[handlecollisions-enabled\] for SHOP\.ITEM until ([\d-]+)/;
  const [, day] = comment.exec(await code.saved(comment));
  assert(new Date(day) > new Date(), `${day} does not lie ahead`);
  await code.finding("handlecollisions-enabled").waitFor(gone);

  const letTheDayPass = async () => {
    await code.goTo(/(?<=until )\d/);
    await code.press("Shift+End");
    await page.keyboard.type("2020-01-31");
    await code.finding("suppression-expired").waitFor();
  };
  await letTheDayPass();
  await code.quickFix(/(?<=until )\d/, /Extend until/);
  await code.finding("suppression-expired").waitFor(gone);
  await code.finding("handlecollisions-enabled").waitFor(gone);

  await letTheDayPass();
  await code.quickFix(/(?<=until )\d/, /Remove HANDLECOLLISIONS and this comment/);
  await code.saved(before.replace("\nHANDLECOLLISIONS\n", "\n"));
  await code.finding("suppression-expired").waitFor(gone);
});

await test("changes on disk to an include and to gglint.toml reach the open file", async () => {
  const [include, config] = ["standby/dirprm/common.mac", "gglint.toml"];
  const [includeText, configText] = [code.read(include), code.read(config)];
  code.write(include, `${includeText}NOSUCHPARAMETER\n`);
  await code.finding("NOSUCHPARAMETER").waitFor();
  await code.finding("keyless-lob-table").waitFor();
  code.write(config, `ignore = ["keyless-lob-table"]\n${configText}`);
  await code.finding("keyless-lob-table").waitFor(gone);
  code.write(include, includeText);
  code.write(config, configText);
  await code.finding("NOSUCHPARAMETER").waitFor(gone);
  await code.finding("keyless-lob-table").waitFor();
});

await test('"Add KEYCOLS" selects the place for the columns', async () => {
  await code.open(REPLICAT);
  await code.quickFix(/MAP shop.review/, /Add KEYCOLS for SHOP\.REVIEW, and type/);
  await code.status(`(${"key_columns".length} selected)`).waitFor();
  await page.keyboard.type("stars");
  await code.saved(/shop_dr\.review, KEYCOLS \(stars\);/);
});

await test("a rename reaches a file that was never opened", async () => {
  await code.open("primary/dirprm/common.mac");
  await code.goTo(/reporting/);
  await eventually(async () => {
    await code.press("Escape", "F2");
    await page.locator(".rename-box input:focus").waitFor(briefly);
  });
  await code.press("Control+A");
  await page.keyboard.type("#statistics\n");
  await code.saved(/^MACRO #statistics\n/);
  await code.open("primary/dirprm/eshop.prm");
  await code.saved(/^#statistics \(\)$/m);
  assert.match(code.read(REPLICAT), /^#reporting \(\)$/m);
});

await test("Format Document formats the file", async () => {
  code.write("standby/dirprm/rtidy.prm", testFile("untidy.prm"));
  await code.open("standby/dirprm/rtidy.prm");
  await eventually(async () => {
    await code.press("Control+Shift+I");
    await code.line(/^REPLICAT/).waitFor(briefly);
  });
  await code.saved(testFile("formatted.prm"));
});

await test("a Replicat is typed line by line, and nothing is inserted unasked", async () => {
  code.write("standby/dirprm/rtyped.prm", "");
  await code.open("standby/dirprm/rtyped.prm");
  for (const line of testFile("typed.prm").trimEnd().split("\n")) {
    await page.keyboard.type(line, { delay: 20 });
    // On these lines, Enter is pressed while a suggestion is on offer.
    if (/^(INCLUDE|BATCHSQL|MAPEXCLUDE)/.test(line)) {
      await eventually(async () => {
        await code.press("Escape", "Control+Space");
        await code.suggestions.first().waitFor(briefly);
      });
    }
    await code.press("Enter");
  }
  await code.saved(testFile("typed.prm"));
});

await test("Tab takes the reload snippet", async () => {
  await page.keyboard.type("reloa");
  await eventually(async () => {
    await code.press("Escape", "Control+Space");
    await code.suggestions.and(page.locator(".focused", { hasText: /^reload/ })).waitFor(briefly);
  });
  await code.press("Tab");
  await code.status("2 selections").waitFor();
  await page.keyboard.type("shop");
  await code.saved(/for shop.table until [\d-]+ reload\nHANDLECOLLISIONS\nMAP shop.table, /);
});

await test("a payload gets findings and hovers, and keeps its own formatter", async () => {
  code.write("deploy/rrest.json", testFile("payload.json"));
  await code.open("deploy/rrest.json");
  await code.status(/^\s*JSON$/).waitFor();
  await code.squiggle.waitFor({ state: "attached" });
  await code.hoverAt(/ANDLECOLLISIONS/, /DEPOT\.TRIP\s*→/i);
  assert.match(await code.hover.innerText(), /handlecollisions-unbounded/);

  code.write("deploy/other.json", '{"a":1}');
  await code.open("deploy/other.json");
  await eventually(async () => {
    await code.press("Control+Shift+I");
    await code.line(/"a":\s1/).waitFor(briefly);
  });
  await code.saved(/"a": 1/);
});

for (const [name, word] of [["standby/dirsql/shop_dr.sql", /IMARY KEY/], ["gglint.toml", /elease/]]) {
  await test(`a slip in ${name} is marked as it is typed`, async () => {
    await code.open(name);
    await code.goTo(word);
    await code.press("Delete");
    await code.squiggle.waitFor({ state: "attached" });
    await code.press("Control+Z");
    await code.squiggle.waitFor(gone);
  });
}

for (const name of ["standby/GLOBALS", "UPPER.PRM", "template.prm.j2", "standby/dirprm/any.inc", "maps.inc"]) {
  await test(`${name} is checked`, async () => {
    const typo = `TYPO${passed + failed}X`;
    const first = name === "maps.inc" ? "MAP a.b, TARGET c.d;" : "CHECKPOINTSECS 5";
    code.write(name, `${first}\n${typo}\n`);
    await code.open(name);
    await code.line(typo).waitFor();
    await code.squiggle.waitFor({ state: "attached" });
  });
}

await test("a trusted workspace can choose the program", async () => {
  await code.run("Workspaces: Manage Workspace Trust");
  await page.getByRole("button", { name: /^Trust\b/ }).first().click();
  await eventually(() => assert(serversRun() >= 1));
});

await test("the restart command starts a new server", async () => {
  const before = serversRun();
  await code.run("gglint: Restart Server");
  await eventually(() => assert(serversRun() > before));
});

await test("a missing program gets a message that says how to install it", async () => {
  fs.rmSync(ownProgram);
  await code.run("gglint: Restart Server");
  await page.locator(".notification-toast", { hasText: /no program.*cargo install/ }).waitFor();
});

await page.context().browser().close();
console.log(`VS Code: ${passed} passed, ${failed} failed`);
process.exit(failed === 0 ? 0 : 1);
