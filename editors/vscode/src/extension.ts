// Runs `gglint server`. The server names the files to watch: includes, GLOBALS, table definitions
// and gglint.toml.

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { LanguageClient, State } from "vscode-languageclient/node";
import { PARAMETER_FILES, serveOtherFiles } from "./documents";
import { findProgram } from "./program";
import { holdsGoldenGateFiles, isGoldenGate } from "./project";

let client: LanguageClient | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("gglint", { log: true });
  // One restart at a time, so that two can never leave two servers running.
  let restarts: Promise<void> | undefined;
  const restart = (): Promise<void> =>
    (restarts = Promise.resolve(restarts).then(deactivate).then(() => start(context, log)));
  const startOnce = (): Promise<void> => restarts ?? restart();
  const restartIfStarted = (): Promise<void> | undefined => restarts && restart();
  const startInProject = async (): Promise<void> => {
    if (vscode.workspace.textDocuments.some(isGoldenGate) || (await holdsGoldenGateFiles())) {
      await startOnce();
    } else if (restarts === undefined) {
      log.info("No GoldenGate files were found, so the server starts only when one is opened.");
    }
  };

  context.subscriptions.push(
    log,
    vscode.commands.registerCommand("gglint.restart", restart),
    vscode.commands.registerCommand("gglint.showLog", () => {
      log.show();
    }),
    vscode.workspace.onDidOpenTextDocument(async (document) => {
      if (isGoldenGate(document)) {
        await startOnce();
      }
    }),
    vscode.workspace.onDidChangeWorkspaceFolders(startInProject),
    vscode.workspace.onDidGrantWorkspaceTrust(restartIfStarted),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("gglint.path")) {
        await restartIfStarted();
      }
    }),
  );
  await startInProject();
}

export async function deactivate(): Promise<void> {
  const old = client;
  client = undefined;
  // A server that has crashed cannot be stopped, and that must not prevent a restart.
  await old?.dispose().catch(() => undefined);
}

async function start(context: vscode.ExtensionContext, log: vscode.LogOutputChannel): Promise<void> {
  try {
    const command = await findProgram(context);
    // The client's own message for a program that cannot run gives no remedy.
    const { stdout } = await promisify(execFile)(command, ["--version"], { timeout: 60_000 });
    log.info(`Running ${stdout.trim()} from ${command}`);
    const started = new LanguageClient(
      "gglint",
      { command, args: ["server"] },
      { documentSelector: PARAMETER_FILES, outputChannel: log },
    );
    client = started;
    // The client forgets its registrations when it restarts a server that has crashed.
    started.onDidChangeState(({ newState }) => {
      if (newState === State.Running) {
        started
          .start()
          .then(() => {
            serveOtherFiles(started);
          })
          .catch((error: unknown) => {
            log.error(String(error));
          });
      }
    });
    await started.start();
  } catch (error) {
    const cause = error instanceof Error ? error.message.trim() : String(error);
    log.error(cause);
    void explainFailure(cause);
  }
}

async function explainFailure(cause: string): Promise<void> {
  const choice = await vscode.window.showErrorMessage(
    `Parameter files are not being checked: ${cause}. Install gglint with "pip install" and its ` +
      `wheel, or with "cargo install --locked --path ." in a clone of its repository, and set ` +
      `gglint.path to it. An empty gglint.path uses the copy inside the extension.`,
    "Open Settings",
  );
  if (choice !== undefined) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "gglint.path");
  }
}
