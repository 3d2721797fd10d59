// Runs warplint on the unsaved text of a document.
"use strict";

const { execFile } = require("child_process");
const { existsSync } = require("fs");
const { homedir } = require("os");
const path = require("path");
const vscode = require("vscode");

const LARGEST_OUTPUT = 256 << 20;

/** @param {vscode.TextDocument} document */
function folderOf(document) {
  const folder = vscode.workspace.getWorkspaceFolder(document.uri);
  return folder ? folder.uri.fsPath : path.dirname(document.uri.fsPath);
}

/**
 * @param {string} named
 * @param {string} folder
 */
function findProgram(named, folder) {
  if (named) return named.replace(/^~(?=\/)/, homedir());
  const places = [
    path.join(folder, ".venv/bin"),
    path.join(folder, "venv/bin"),
    ...(process.env.PATH || "").split(path.delimiter).filter(place => path.isAbsolute(place)),
    path.join(homedir(), ".local/bin"),
  ];
  return places.map(place => path.join(place, "warplint")).find(file => existsSync(file)) || "warplint";
}

/**
 * Gives its standard output. Rejects with the cause if it could not do its job, or was stopped.
 * @param {vscode.TextDocument} document
 * @param {string[]} words
 * @param {AbortSignal} [signal]
 * @returns {Promise<string>}
 */
function run(document, words, signal) {
  const settings = vscode.workspace.getConfiguration("warplint", document.uri);
  const cwd = folderOf(document);
  const program = findProgram(settings.get("path", ""), cwd);
  const args = [...words, `--stdin-filename=${document.uri.fsPath}`, ...settings.get("args", [])];
  return new Promise((resolve, reject) => {
    const child = execFile(program, args, { cwd, signal, maxBuffer: LARGEST_OUTPUT }, (error, output, trouble) => {
      if (!error || error.code === 1) resolve(output);
      else if (error.code === "ENOENT") reject(new Error(`cannot find ${program}; install it, or set warplint.path`));
      else reject(new Error(trouble.trim() || error.message));
    });
    child.stdin.on("error", () => {}); // It ended without reading, and its exit says why.
    child.stdin.end(document.getText());
  });
}

module.exports = { folderOf, run };
