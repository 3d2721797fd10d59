// The parts of VS Code's and Node's interfaces that the extension uses. Their own declarations come only through npm.
declare module "vscode" {
  interface Disposable {
    dispose(): void;
  }
  type Event<T> = (listener: (event: T) => unknown) => Disposable;
  type Selector = { language: string; scheme: string }[];

  class Uri {
    static file(path: string): Uri;
    readonly fsPath: string;
  }
  class Position {
    constructor(line: number, character: number);
    readonly line: number;
  }
  class Range {
    constructor(start: Position, end: Position);
    constructor(startLine: number, startCharacter: number, endLine: number, endCharacter: number);
    readonly start: Position;
    readonly end: Position;
    contains(position: Position): boolean;
  }
  class Location {
    constructor(uri: Uri, range: Range);
  }
  interface TextDocument {
    readonly uri: Uri;
    readonly version: number;
    readonly lineCount: number;
    getText(): string;
    lineAt(line: number): { text: string };
    validateRange(range: Range): Range;
  }
  class TextEdit {
    static replace(range: Range, text: string): TextEdit;
    readonly newText: string;
  }
  class WorkspaceEdit {
    insert(uri: Uri, position: Position, text: string): void;
    replace(uri: Uri, range: Range, text: string): void;
    set(uri: Uri, edits: TextEdit[]): void;
  }

  enum DiagnosticSeverity {
    Error,
    Warning,
    Information,
  }
  class DiagnosticRelatedInformation {
    constructor(location: Location, message: string);
  }
  class Diagnostic {
    constructor(range: Range, message: string, severity: DiagnosticSeverity);
    relatedInformation?: DiagnosticRelatedInformation[];
  }
  class MarkdownString {
    constructor(markdown: string);
    appendText(text: string): MarkdownString;
    appendMarkdown(markdown: string): MarkdownString;
  }
  class Hover {
    constructor(contents: MarkdownString, range: Range);
  }
  class CodeActionKind {
    static readonly QuickFix: CodeActionKind;
    static readonly SourceFixAll: CodeActionKind;
    append(part: string): CodeActionKind;
    contains(other: CodeActionKind): boolean;
  }
  class CodeAction {
    constructor(title: string, kind: CodeActionKind);
    readonly title: string;
  }
  interface CodeActionProvider {
    provideCodeActions(document: TextDocument, range: Range, context: { only?: CodeActionKind }): Promise<CodeAction[]>;
  }
  enum TextDocumentSaveReason {
    Manual = 1,
  }
  interface ExtensionContext {
    subscriptions: Disposable[];
  }

  const commands: { registerCommand(name: string, action: () => unknown): Disposable };
  const languages: {
    match(selector: Selector, document: TextDocument): number;
    createDiagnosticCollection(name: string): Disposable & { set(uri: Uri, all: Diagnostic[]): void; delete(uri: Uri): void };
    registerCodeActionsProvider(
      selector: Selector,
      provider: CodeActionProvider,
      offer: { providedCodeActionKinds: CodeActionKind[] }
    ): Disposable;
    registerHoverProvider(
      selector: Selector,
      provider: { provideHover(document: TextDocument, position: Position): Promise<Hover | undefined> }
    ): Disposable;
  };
  const window: {
    activeTextEditor?: { document: TextDocument };
    visibleTextEditors: { document: TextDocument }[];
    createOutputChannel(name: string): Disposable & { appendLine(text: string): void };
    onDidChangeVisibleTextEditors: Event<unknown>;
  };
  const workspace: {
    applyEdit(edit: WorkspaceEdit): Promise<boolean>;
    getConfiguration(section: string, scope: Uri): { get<T>(key: string, fallback: T): T };
    getWorkspaceFolder(uri: Uri): { uri: Uri } | undefined;
    createFileSystemWatcher(glob: string): Disposable & Record<"onDidCreate" | "onDidChange" | "onDidDelete", Event<Uri>>;
    onDidChangeConfiguration: Event<{ affectsConfiguration(section: string): boolean }>;
    onDidChangeTextDocument: Event<{ document: TextDocument; contentChanges: unknown[] }>;
    onDidCloseTextDocument: Event<TextDocument>;
    onWillSaveTextDocument: Event<{
      document: TextDocument;
      reason: TextDocumentSaveReason;
      waitUntil(edits: Promise<TextEdit[]>): void;
    }>;
  };
}

declare module "child_process" {
  function execFile(
    program: string,
    args: string[],
    options: { cwd: string; signal?: AbortSignal; maxBuffer: number },
    done: (error: (Error & { code?: number | string }) | null, output: string, trouble: string) => void
  ): { stdin: { on(event: "error", listener: () => void): void; end(text: string): void } };
}
declare module "fs" {
  function existsSync(path: string): boolean;
  function realpathSync(path: string): string;
}
declare module "os" {
  function homedir(): string;
}
declare module "path" {
  const delimiter: string;
  function dirname(path: string): string;
  function isAbsolute(path: string): boolean;
  function join(...parts: string[]): string;
  function resolve(...parts: string[]): string;
}
declare const process: { env: Record<string, string | undefined> };
declare function setTimeout(action: (value?: unknown) => void, milliseconds: number): void;
interface AbortSignal {
  readonly aborted: boolean;
}
declare class AbortController {
  readonly signal: AbortSignal;
  abort(): void;
}
