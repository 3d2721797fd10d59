// Lints each open C, C++ and CUDA file as it is typed.
"use strict";

const vscode = require("vscode");
const presentation = require("./presentation");
const { run } = require("./program");

const DOCUMENTS = ["cuda-cpp", "cuda", "cpp", "c"].map(language => ({ language, scheme: "file" }));
const WATCHED = "**/{*.cu,*.cuh,*.h,*.hpp,*.c,*.cc,*.cpp,.warplint.yaml,.warplint.yml,compile_commands.json,*baseline*.json}";
const PAUSE_MILLISECONDS = 100;

/** @param {vscode.TextDocument} document */
const isSource = document => vscode.languages.match(DOCUMENTS, document) > 0;

/** The latest lint of each document. A new one stops the one before. */
class Lints {
  constructor() {
    this.shown = vscode.languages.createDiagnosticCollection("warplint");
    this.log = vscode.window.createOutputChannel("warplint");
    /** @type {Set<string>} */
    this.logged = new Set();
    /** @type {Map<vscode.TextDocument, {version: number, stop: AbortController, report: Promise<WarplintReport | undefined>}>} */
    this.latest = new Map();
  }

  /** @param {vscode.TextDocument} document */
  start(document) {
    if (!isSource(document)) return;
    this.stop(document);
    const stop = new AbortController();
    this.latest.set(document, { version: document.version, stop, report: this.lint(document, stop.signal) });
  }

  /**
   * @param {vscode.TextDocument} document
   * @param {AbortSignal} signal
   */
  async lint(document, signal) {
    await new Promise(resolve => setTimeout(resolve, PAUSE_MILLISECONDS));
    if (signal.aborted) return undefined;
    try {
      /** @type {WarplintReport} */
      const report = JSON.parse(await run(document, ["--quiet", "--format=json"], signal));
      if (signal.aborted) return undefined;
      this.shown.set(document.uri, presentation.diagnostics(document, report));
      for (const notice of report.notices.filter(each => !this.logged.has(each))) this.log.appendLine(notice);
      for (const notice of report.notices) this.logged.add(notice);
      return report;
    } catch (error) {
      if (!signal.aborted) this.shown.set(document.uri, [presentation.failure(/** @type {Error} */ (error).message)]);
      return undefined;
    }
  }

  /**
   * The report on the present text, once it is there.
   * @param {vscode.TextDocument} document
   */
  async reportOn(document) {
    const lint = this.latest.get(document);
    const report = lint && (await lint.report);
    return lint && lint.version === document.version ? report : undefined;
  }

  /** @param {vscode.TextDocument} document */
  stop(document) {
    const lint = this.latest.get(document);
    if (lint) lint.stop.abort();
    this.latest.delete(document);
  }

  startVisible() {
    for (const editor of vscode.window.visibleTextEditors) this.start(editor.document);
  }

  dispose() {
    for (const document of this.latest.keys()) this.stop(document);
    this.shown.dispose();
    this.log.dispose();
  }
}

/** @param {vscode.TextDocument} document */
async function safeFixes(document) {
  const version = document.version;
  const fixed = await run(document, ["--quiet", "--fix"]);
  // Some arguments, such as --diff, make it print something else.
  const isText = !vscode.workspace.getConfiguration("warplint", document.uri).get("args", [""]).some(printsNoSource);
  return document.version === version && isText && fixed ? presentation.editsTo(document, fixed) : [];
}

/** @param {string} word */
const printsNoSource = word => /^(--diff|--help|--version|-h|-V)$/.test(word);

/** @param {vscode.TextDocument} document */
async function fixAll(document) {
  const edit = new vscode.WorkspaceEdit();
  edit.set(document.uri, await safeFixes(document));
  return edit;
}

/** @param {vscode.ExtensionContext} context */
function activate(context) {
  const { commands, languages, window, workspace, CodeActionKind } = vscode;
  const fixAllKind = CodeActionKind.SourceFixAll.append("warplint");
  const lints = new Lints();
  const watcher = workspace.createFileSystemWatcher(WATCHED);
  /** @type {vscode.CodeActionProvider} */
  const actions = {
    async provideCodeActions(document, range, { only }) {
      if (only && only.contains(fixAllKind))
        return [Object.assign(new vscode.CodeAction("Apply all safe warplint fixes", fixAllKind), { edit: await fixAll(document) })];
      const report = await lints.reportOn(document);
      return report ? presentation.quickFixes(document, report, range) : [];
    },
  };
  context.subscriptions.push(
    lints,
    watcher,
    ...[watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete].map(on => on(() => lints.startVisible())),
    window.onDidChangeVisibleTextEditors(() => lints.startVisible()),
    workspace.onDidChangeConfiguration(change => change.affectsConfiguration("warplint") && lints.startVisible()),
    workspace.onDidChangeTextDocument(change => change.contentChanges.length > 0 && lints.start(change.document)),
    workspace.onDidCloseTextDocument(document => {
      lints.stop(document);
      lints.shown.delete(document.uri);
    }),
    workspace.onWillSaveTextDocument(save => {
      const wanted = workspace.getConfiguration("warplint", save.document.uri).get("fixOnSave", false);
      if (wanted && isSource(save.document) && save.reason === vscode.TextDocumentSaveReason.Manual)
        save.waitUntil(safeFixes(save.document).catch(() => []));
    }),
    languages.registerCodeActionsProvider(DOCUMENTS, actions, {
      providedCodeActionKinds: [CodeActionKind.QuickFix, fixAllKind],
    }),
    languages.registerHoverProvider(DOCUMENTS, {
      async provideHover(document, position) {
        const report = await lints.reportOn(document);
        return report && presentation.hover(document, report, position);
      },
    }),
    commands.registerCommand("warplint.fixAll", async () => {
      const editor = window.activeTextEditor;
      if (editor && isSource(editor.document)) await workspace.applyEdit(await fixAll(editor.document));
    })
  );
  lints.startVisible();
}

module.exports = { activate };
