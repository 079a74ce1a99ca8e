// Which documents the server sees, and what it is asked about each.

import {
  DidChangeTextDocumentNotification,
  DidCloseTextDocumentNotification,
  DidOpenTextDocumentNotification,
  DidSaveTextDocumentNotification,
  HoverRequest,
  TextDocumentSyncKind,
} from "vscode-languageclient/node";
import type { LanguageClient } from "vscode-languageclient/node";

/** These get every feature. */
export const PARAMETER_FILES = ["file", "untitled"].map((scheme) => ({ scheme, language: "goldengate" }));

const EXTENSIONS = ["json", "sh", "bash", "ksh", "sql", "ddl", "tab", "psql", "pgsql"];
const JINJA_LANGUAGES = ["jinja", "ansible-jinja", "plaintext"];

/** Payloads, scripts, table definitions, the configuration, and templates in another language. */
const OTHER_FILES = [
  { scheme: "file", pattern: `**/*.{${EXTENSIONS.flatMap((it) => [it, it.toUpperCase()]).join()}}` },
  { scheme: "file", pattern: "**/gglint.toml" },
  // A pattern alone would match a GoldenGate template a second time, and show each hover twice.
  ...JINJA_LANGUAGES.map((language) => ({ scheme: "file", language, pattern: "**/*.j2" })),
];

/**
 * Gives other languages' files only findings and hovers, which VS Code merges with their own. A second
 * formatter would make "Format Document" in every JSON file ask which to use.
 */
export function serveOtherFiles(client: LanguageClient): void {
  const registration = <Options>(options: Options) => ({
    id: "other-files",
    registerOptions: { ...options, documentSelector: OTHER_FILES },
  });
  const syncKind = TextDocumentSyncKind.Incremental;
  client.getFeature(DidOpenTextDocumentNotification.method).register(registration({}));
  client.getFeature(DidChangeTextDocumentNotification.method).register(registration({ syncKind }));
  client.getFeature(DidSaveTextDocumentNotification.method).register(registration({}));
  client.getFeature(DidCloseTextDocumentNotification.method).register(registration({}));
  client.getFeature(HoverRequest.method).register(registration({}));
}
