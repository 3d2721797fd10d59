// warplint's JSON report, as docs/usage.md describes it.
type Severity = "error" | "warning" | "note";

interface Place {
  file: string;
  line: number;
  column: number;
  end_line: number;
  end_column: number;
}

interface Finding extends Place {
  rule: string;
  severity: Severity;
  message: string;
  notes: ({ message: string } | (Place & { message: string }))[];
  fixes: { applicability: "safe" | "unsafe"; title: string; edits: (Place & { text: string })[] }[];
}

interface Launch extends Place {
  kernel: string | null;
  grid: string | null;
  block: string | null;
  block_threads: number[];
  total_threads: number[];
  checked: string;
  waited: string;
  analyzed: boolean;
}

interface WarplintReport {
  findings: Finding[];
  launches: Launch[];
  not_analyzed: (Place & { reason: string })[];
  failed_files: { file: string; reason: string }[];
  notices: string[];
}
