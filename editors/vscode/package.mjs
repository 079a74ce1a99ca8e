// Builds a .vsix with the gglint program inside.
//
//   --binary FILE   pack this program instead of building one with Cargo
//   --target NAME   the program's platform, as VS Code names it; this machine's by default
//   --out FILE      dist/gglint-TARGET.vsix by default
//
// Paths start at the root of the repository.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import process from "node:process";
import { parseArgs } from "node:util";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const root = path.resolve(import.meta.dirname, "../..");
const { values } = parseArgs({
  options: {
    binary: { type: "string" },
    target: { type: "string", default: `${process.platform}-${process.arch}` },
    out: { type: "string" },
  },
});
const name = values.target.startsWith("win32") ? "gglint.exe" : "gglint";
const packagePath = path.resolve(root, values.out ?? `dist/gglint-${values.target}.vsix`);

/** @returns {string} the path of the program that Cargo has built */
function buildProgram() {
  const args = ["build", "--release", "--locked", "--message-format=json-render-diagnostics"];
  const output = execFileSync("cargo", args, { cwd: root, stdio: ["ignore", "pipe", "inherit"] });
  const messages = output.toString().trim().split("\n");
  return messages.map((line) => JSON.parse(line).executable).findLast(Boolean);
}

/** @param {string[]} inputs the bundled files, whose licences must travel with them */
function writeLicences(inputs) {
  const folders = new Set(inputs.flatMap((file) => /^.*node_modules\/[^/]+/.exec(file) ?? []));
  const texts = [root, ...folders].flatMap((folder) =>
    fs
      .readdirSync(folder)
      .filter((file) => /^licen[cs]e/i.test(file))
      .map((file) => {
        const owner = folder === root ? "gglint" : path.basename(folder);
        return `${owner}\n\n${fs.readFileSync(path.join(folder, file), "utf8")}`;
      }),
  );
  fs.writeFileSync("LICENSE.txt", texts.join("\n\n----\n\n"));
}

process.chdir(import.meta.dirname);
fs.rmSync("out", { recursive: true, force: true });
const { metafile } = await build({
  absWorkingDir: import.meta.dirname,
  entryPoints: ["src/extension.ts"],
  outfile: "out/extension.js",
  bundle: true,
  minify: true,
  metafile: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
});
writeLicences(Object.keys(metafile.inputs));
fs.copyFileSync(path.resolve(root, values.binary ?? buildProgram()), path.join("out", name));
fs.chmodSync(path.join("out", name), 0o755);
fs.mkdirSync(path.dirname(packagePath), { recursive: true });
await createVSIX({
  packagePath,
  target: values.target,
  dependencies: false,
  allowMissingRepository: true,
});
