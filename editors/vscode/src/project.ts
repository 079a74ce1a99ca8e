// Decides whether the open folders are GoldenGate's, so that no server runs in other projects.

import * as vscode from "vscode";

/** No other program has files of these names, or keeps parameter files in these folders. */
const SURE_SIGNS = ["**/gglint.toml", "**/dirprm/**", "**/etc/conf/ogg/**"];
/** Other programs have `.prm` files too, so some of these are read. */
const PARAMETER_FILES = "**/*.{[pP][rR][mM],[pP][rR][mM].[jJ]2}";
const MAX_FILES_READ = 200;
const STATEMENT = /^[ \t\uFEFF]*(EXTRACT|REPLICAT|USERIDALIAS|PURGEOLDEXTRACTS)[ \t]+[\w.{$/]/im;

export function isGoldenGate(document: vscode.TextDocument): boolean {
  return document.languageId === "goldengate";
}

export async function holdsGoldenGateFiles(): Promise<boolean> {
  const signs = await Promise.all(SURE_SIGNS.map((glob) => find(glob, 1)));
  if (signs.flat().length > 0) {
    return true;
  }
  for (const file of await find(PARAMETER_FILES, MAX_FILES_READ)) {
    if (STATEMENT.test(await textOf(file))) {
      return true;
    }
  }
  return false;
}

async function find(glob: string, limit: number): Promise<vscode.Uri[]> {
  return vscode.workspace.findFiles(glob, "**/node_modules/**", limit);
}

/** A file that cannot be read is no sign of anything. */
async function textOf(file: vscode.Uri): Promise<string> {
  return vscode.workspace.fs.readFile(file).then(
    (bytes) => Buffer.from(bytes).toString(),
    () => "",
  );
}
