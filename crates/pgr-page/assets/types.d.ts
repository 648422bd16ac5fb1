// The scripts here are joined into plain scripts that share one scope. These are the types of what the server sends.

declare const dagre: typeof import("@dagrejs/dagre");

type Fact = [string, string, string];
type Span = [number, number];
type Verdict = "supported" | "refuted" | "unknown" | "error";
type Role = "supporting" | "contradicting" | "missing" | "related" | "compared";
type Task = "verify" | "ask" | "check";
type Child = Node | string | false | null | undefined;
type Point = { x: number; y: number };

interface Step {
  name: string;
  phrase?: string;
  outcome: "true" | "false" | "unknown" | null;
  count?: number;
  value?: string;
  triples: Fact[];
  inferred?: { fact: Fact; grounds: Fact[] }[];
  more?: boolean;
}

interface Edge {
  head: number;
  tail: number;
  label: string;
  short?: string;
  role: Role;
  step: string;
}

interface Fault {
  span: Span;
  source?: Span;
  instead: Fact[];
  count?: number;
  actual?: string;
}

interface Finding {
  text: string;
  span: Span;
  verdict: Verdict;
  program: string;
  evidence: Fact[];
  actual?: string;
  replacement?: { span: Span; text: string };
  not_replaced?: string;
  reason?: string;
}

interface Drawing {
  nodes: { label: string; short?: string; found: boolean }[];
  edges: Edge[];
  faults: Fault[];
  unchecked: Span[];
}

interface Result {
  claim?: string | null;
  question?: string | null;
  line?: number;
  column?: number;
  span?: Span;
  verdict?: Verdict;
  answers?: string[];
  reason?: string;
  error?: string;
  factual: boolean;
  findings: Finding[];
  program: string;
  evidence: Fact[];
  unchecked: string[];
  assumed: string[];
  hints?: string[];
  steps: Step[];
  mentions: { text: string; span: Span; nodes: string[] }[];
  drawing: Drawing;
  /** Set by the page, where a visitor's program has taken the place of the record's own. */
  isEdited?: boolean;
}

/** Markdown's text in one style, and a block of such parts. Spans are in bytes of the source. */
interface Run {
  text: string;
  span: Span;
  styles?: (keyof HTMLElementTagNameMap)[];
}

interface Block {
  tag: keyof HTMLElementTagNameMap;
  span: Span;
  start?: number;
  align?: string;
  parts: Part[];
}

type Part = Run | Block;

/** A checked answer. */
interface Checked {
  records: Result[];
  corrected?: string | null;
  drawing: { document: Part[]; corrected: Part[] | null };
}

interface Health {
  data: { name: string; version: string; problem?: string } | null;
  limits: { data_bytes: number };
}

interface Entity {
  spelling: string;
  iri?: string;
  names: string[];
  facts: Fact[];
  total: number;
}

/** What a view can do where there is a server behind it. */
interface Actions {
  showEntity?: (spelling: string) => void;
  /** Shows this program's result in place of the record's, or with `null` the record's again. It fails if the run does. */
  edit?: (program: string | null) => Promise<void>;
  /** Tells which of an answer's records was chosen. */
  chose?: (index: number) => void;
}
