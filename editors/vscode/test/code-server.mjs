// Starts code-server with a .vsix installed, and opens it in Chromium.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import which from "which";

const TIMEOUT = 120_000;
export const data = path.join(os.homedir(), "code-server");

export function writeJson(file, value) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, JSON.stringify(value));
}

/** Repeats an attempt until it does not throw: the workbench drops input while it is busy. */
export async function eventually(attempt) {
  for (const deadline = Date.now() + TIMEOUT; ; await sleep(250)) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export async function open(vsix, folder) {
  writeJson(path.join(data, "User/settings.json"), {
    "chat.disableAIFeatures": true,
    "editor.fontSize": 15,
    "editor.hover.above": false,
    "editor.lightbulb.enabled": "off",
    "editor.occurrencesHighlight": "off",
    "editor.minimap.enabled": false,
    "extensions.autoCheckUpdates": false,
    "files.autoSave": "off",
    // The panel draws only the rows that fit, and a table has one for each finding.
    "problems.defaultViewMode": "table",
    // code-server would otherwise offer to forward every port that is open on the machine.
    "remote.autoForwardPorts": false,
    "security.workspace.trust.banner": "never",
    "security.workspace.trust.startupPrompt": "never",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
  });
  const env = { ...process.env, EXTENSIONS_GALLERY: "{}" };
  const folders = ["--user-data-dir", data, "--extensions-dir", path.join(data, "extensions")];
  execFileSync("code-server", [...folders, "--install-extension", vsix], { env });

  const disabled = ["telemetry", "update-check", "proxy", "getting-started-override"];
  const options = ["--bind-addr=127.0.0.1:0", "--auth=none", ...disabled.map((it) => `--disable-${it}`)];
  // In a process group of its own, so that one signal ends its extension hosts and gglint too.
  const server = spawn("code-server", [...folders, ...options], { env, detached: true });
  await once(server, "spawn");
  process.on("exit", () => process.kill(-server.pid, "SIGKILL"));
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
  let log = "";
  for (const stream of [server.stdout, server.stderr]) stream.on("data", (text) => (log += text));
  const address = await eventually(() => {
    const found = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(log);
    if (!found) throw new Error(`code-server did not start:\n${log}`);
    return found[1];
  });

  const browser = await chromium.launch({ executablePath: await which("chromium") });
  const viewport = { width: 1200, height: 1100 };
  const page = await browser.newPage({ viewport, locale: "en-US" });
  page.setDefaultTimeout(TIMEOUT);
  await page.route((url) => url.origin !== address, (route) => route.abort());
  await page.goto(`${address}/?folder=${encodeURIComponent(folder)}`);
  return page;
}
