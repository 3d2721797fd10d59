// From warplint's JSON report to what VS Code shows.
"use strict";

const { existsSync, realpathSync } = require("fs");
const path = require("path");
const vscode = require("vscode");
const { folderOf } = require("./program");

const WARP_SIZE = 32;

/**
 * @param {vscode.TextDocument} document
 * @param {Place} place
 */
function rangeIn(document, place) {
  /** @type {(line: number, column: number) => vscode.Position} */
  const position = (line, column) => {
    // warplint counts characters, and VS Code counts UTF-16 units.
    const text = line <= document.lineCount ? document.lineAt(line - 1).text : "";
    return new vscode.Position(line - 1, [...text].slice(0, column - 1).join("").length);
  };
  return new vscode.Range(position(place.line, place.column), position(place.end_line, place.end_column));
}

/**
 * The report has real paths, and the editor may have come through a link.
 * @param {vscode.TextDocument} document
 * @param {{file: string}} place
 */
function isIn(document, place) {
  const real = (/** @type {string} */ file) => (existsSync(file) ? realpathSync(file) : file);
  return real(path.resolve(real(folderOf(document)), place.file)) === real(document.uri.fsPath);
}

/**
 * @param {vscode.TextDocument} document
 * @param {Place} place
 */
function locationOf(document, place) {
  if (isIn(document, place)) return new vscode.Location(document.uri, rangeIn(document, place));
  const uri = vscode.Uri.file(path.resolve(folderOf(document), place.file));
  return new vscode.Location(uri, new vscode.Range(place.line - 1, place.column - 1, place.end_line - 1, place.end_column - 1));
}

/**
 * @param {vscode.Range} range
 * @param {string} code
 * @param {string} message
 * @param {Severity} severity
 */
function diagnostic(range, code, message, severity) {
  const { Error, Warning, Information } = vscode.DiagnosticSeverity;
  const made = new vscode.Diagnostic(range, message, { error: Error, warning: Warning, note: Information }[severity]);
  return Object.assign(made, { code, source: "warplint" });
}

/**
 * @param {vscode.TextDocument} document
 * @param {Finding} finding
 */
function diagnosticOf(document, finding) {
  const made = diagnostic(rangeIn(document, finding), finding.rule, finding.message, finding.severity);
  made.relatedInformation = finding.notes.map(
    note => new vscode.DiagnosticRelatedInformation(locationOf(document, "file" in note ? note : finding), note.message)
  );
  return made;
}

/** @param {string} reason */
function failure(reason) {
  return diagnostic(new vscode.Range(0, 0, 0, 0), "not-analyzed", `not analyzed: ${reason}`, "warning");
}

/**
 * @param {vscode.TextDocument} document
 * @param {WarplintReport} report
 */
function diagnostics(document, report) {
  const own = (/** @type {{file: string}} */ item) => isIn(document, item);
  return [
    ...report.findings.filter(own).map(finding => diagnosticOf(document, finding)),
    ...report.not_analyzed
      .filter(own)
      .map(launch => diagnostic(rangeIn(document, launch), "not-analyzed", `not analyzed: ${launch.reason}`, "note")),
    ...report.failed_files.filter(own).map(file => failure(file.reason)),
  ];
}

/**
 * @param {vscode.TextDocument} document
 * @param {Finding} finding
 */
function suppression(document, finding) {
  const edit = new vscode.WorkspaceEdit();
  const { start } = rangeIn(document, finding);
  const line = document.lineAt(start.line).text;
  const above = start.line > 0 ? document.lineAt(start.line - 1).text : "";
  const opening = "NOLINTNEXTLINE(";
  // A new line would end a macro, or fall inside a comment that closes on this one.
  if (above.includes(opening))
    edit.insert(document.uri, new vscode.Position(start.line - 1, above.indexOf(opening) + opening.length), `${finding.rule}, `);
  else if (above.endsWith("\\") || line.split("/*")[0].includes("*/"))
    edit.insert(document.uri, start, `/* NOLINT(${finding.rule}) */ `);
  else
    edit.insert(document.uri, new vscode.Position(start.line, 0), `${line.replace(/\S.*/, "")}// ${opening}${finding.rule})\n`);
  return edit;
}

/**
 * A fix that edits another file is left to the command line, since that file may have unsaved text.
 * @param {vscode.TextDocument} document
 * @param {WarplintReport} report
 * @param {vscode.Range} range
 */
function quickFixes(document, report, range) {
  /** @type {(finding: Finding, title: string, edit: vscode.WorkspaceEdit, isPreferred: boolean) => vscode.CodeAction} */
  const action = (finding, title, edit, isPreferred) =>
    Object.assign(new vscode.CodeAction(title, vscode.CodeActionKind.QuickFix), {
      edit,
      isPreferred,
      diagnostics: [diagnosticOf(document, finding)],
    });
  const findings = report.findings.filter(
    each => each.line <= range.end.line + 1 && each.end_line > range.start.line && isIn(document, each)
  );
  const fixes = findings.flatMap(finding =>
    finding.fixes
      .filter(fix => fix.edits.every(edit => isIn(document, edit)))
      .map(fix => {
        const edit = new vscode.WorkspaceEdit();
        for (const each of fix.edits) edit.replace(document.uri, rangeIn(document, each), each.text);
        const safe = fix.applicability === "safe";
        return action(finding, safe ? fix.title : `${fix.title} (unsafe)`, edit, safe);
      })
  );
  return [...fixes, ...findings.map(each => action(each, `Suppress ${each.rule} here`, suppression(document, each), false))];
}

/**
 * One edit that leaves the common start and end alone, and with them the cursor.
 * @param {vscode.TextDocument} document
 * @param {string} text
 */
function editsTo(document, text) {
  const [before, after] = [document.getText(), text].map(each => each.split(/(?<=\n)/));
  let start = 0;
  while (start < Math.min(before.length, after.length) && before[start] === after[start]) start++;
  while (Math.min(before.length, after.length) > start && before[before.length - 1] === after[after.length - 1]) {
    before.pop();
    after.pop();
  }
  if (before.length === start && after.length === start) return [];
  const range = document.validateRange(new vscode.Range(start, 0, before.length, 0));
  return [vscode.TextEdit.replace(range, after.slice(start).join(""))];
}

/** @param {number} threads */
function warpsOf(threads) {
  const warps = Math.ceil(threads / WARP_SIZE);
  const idle = warps * WARP_SIZE - threads;
  return idle === 0 ? `${warps}` : `${warps} (${idle} of ${warps * WARP_SIZE} lanes idle)`;
}

/**
 * @param {vscode.TextDocument} document
 * @param {WarplintReport} report
 * @param {vscode.Position} position
 */
function hover(document, report, position) {
  const launch = report.launches.filter(each => rangeIn(document, each).contains(position) && isIn(document, each)).pop();
  if (!launch) return undefined;
  const sizes = (/** @type {(number | string)[]} */ values) => values.join(" or ") || "known only at run time";
  const duty = (/** @type {string} */ word) => (word === "caller" ? "left to the caller" : word);
  const facts = [
    `Grid: ${launch.grid || "unknown"}`,
    `Block: ${launch.block || "unknown"}`,
    `Threads per block: ${sizes(launch.block_threads)}`,
    `Warps per block: ${sizes(launch.block_threads.map(warpsOf))}`,
    `Total threads: ${sizes(launch.total_threads)}`,
    `Checked: ${duty(launch.checked)}`,
    `Waited for: ${duty(launch.waited)}`,
  ];
  const text = new vscode.MarkdownString("**Launch of** ").appendText(launch.kernel || "an unknown kernel");
  for (const fact of launch.analyzed ? facts : ["Not analyzed"]) text.appendMarkdown("\n- ").appendText(fact);
  return new vscode.Hover(text, rangeIn(document, launch));
}

module.exports = { diagnostics, editsTo, failure, hover, quickFixes };
