// Chooses the gglint program to run.

import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import which from "which";

/** The program's absolute path. It rejects, with the cause, if there is no such program. */
export async function findProgram(context: vscode.ExtensionContext): Promise<string> {
  const wanted = configured() ?? context.asAbsolutePath(path.join("out", "gglint"));
  // Windows would look for a bare name in the server's working folder, which is the workspace.
  const found = await which(wanted, { nothrow: true });
  if (found === null) {
    throw new Error(`there is no program "${wanted}"`);
  }
  return path.resolve(found);
}

function configured(): string | undefined {
  const setting = vscode.workspace.getConfiguration("gglint").get("path", "").trim();
  const value = setting.replace(/^~(?=[/\\])/, homedir).replace(/^\$\{workspaceFolder\}/, ".");
  if (path.isAbsolute(value) || !/[/\\]/.test(value)) {
    return value || undefined;
  }
  // Even the user's own relative path names a file that the workspace supplies.
  const folder = vscode.workspace.workspaceFolders?.[0];
  return folder && vscode.workspace.isTrusted ? path.join(folder.uri.fsPath, value) : undefined;
}
