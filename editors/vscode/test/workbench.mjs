// What a person does in VS Code: open a file, move the cursor, hover, choose a quick fix, save.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { eventually } from "./code-server.mjs";

/** For one try within `eventually`. */
export const briefly = { timeout: 5000 };

export class Workbench {
  constructor(page, folder) {
    this.page = page;
    this.folder = folder;
    this.keyboard = page.keyboard;
    this.hover = page.locator(".monaco-hover:visible");
    this.suggestions = page.locator(".suggest-widget.visible .monaco-list-row");
    this.squiggle = page.locator(".editor-instance").locator(".squiggly-warning, .squiggly-error").first();
  }

  read(name) {
    return fs.readFileSync(path.join(this.folder, name), "utf8");
  }

  write(name, text) {
    const file = path.join(this.folder, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, text);
  }

  line(text) {
    return this.page.locator(".editor-instance .view-line", { hasText: text });
  }

  /** The row of the Problems panel that has all these texts. */
  finding(...texts) {
    const rows = this.page.locator(".markers-panel .monaco-list-row");
    return texts.reduce((found, hasText) => found.filter({ hasText }), rows).first();
  }

  async press(...keys) {
    for (const key of keys) await this.keyboard.press(key);
  }

  /** Puts the text in the quick-open box, and takes the row with this label. */
  pick(text, label) {
    return eventually(async () => {
      await this.press("Escape", "F1");
      await this.page.locator(".quick-input-box input").fill(text, briefly);
      await this.page.locator(".quick-input-list .focused", { hasText: label }).waitFor(briefly);
      await this.press("Enter");
    });
  }

  run(command) {
    return this.pick(`>${command}`, command);
  }

  async open(name) {
    const file = path.join(this.folder, name);
    await eventually(async () => {
      await this.pick(file, path.basename(name));
      await this.page.locator(`.editor-instance .monaco-editor.focused[data-uri$="${file}"]`).waitFor(briefly);
    });
    this.current = name;
  }

  /** Saves the open file until the disk holds what is expected, and gives that text. */
  saved(expected) {
    return eventually(async () => {
      await this.press("Control+S");
      await this.page.locator(".tab.active:not(.dirty)").waitFor(briefly);
      const text = this.read(this.current);
      (expected instanceof RegExp ? assert.match : assert.equal)(text, expected);
      return text;
    });
  }

  /** Puts the cursor where the saved text first matches. */
  async goTo(pattern) {
    const text = await this.saved(pattern);
    const lines = text.slice(0, text.search(pattern)).split("\n");
    const [line, column] = [lines.length, lines.at(-1).length + 1];
    await eventually(async () => {
      await this.pick(`:${line}:${column}`, new RegExp(`line ${line}\\b`, "i"));
      await this.status(new RegExp(`Ln ${line}, Col ${column}$`)).waitFor(briefly);
      await this.page.locator(".editor-instance .monaco-editor.focused").waitFor(briefly);
    });
  }

  status(text) {
    return this.page.locator(".statusbar").getByText(text);
  }

  async hoverAt(pattern, expected) {
    await this.goTo(pattern);
    await this.page.mouse.move(0, 0);
    return eventually(async () => {
      await this.press("Escape", "Control+K", "Control+I");
      return this.hover.filter({ hasText: expected }).innerText(briefly);
    });
  }

  async quickFix(pattern, title) {
    await this.goTo(pattern);
    await this.page.mouse.move(0, 0);
    const rows = this.page.locator(".action-widget .monaco-list-row");
    await eventually(async () => {
      await this.press("Escape", "Control+.");
      await rows.first().waitFor(briefly);
      const titles = await rows.allInnerTexts();
      for (let left = titles.length; left > 0; left -= 1) {
        if (title.test(await this.page.locator(".action-widget .focused").innerText(briefly))) return;
        await this.press("ArrowDown");
      }
      assert.fail(`No ${title} among: ${titles.join(" | ")}`);
    });
    await this.press("Enter");
  }
}
