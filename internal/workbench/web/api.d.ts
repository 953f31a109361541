// What internal/workbench answers. Its Go types say what each field means.

interface Draft {
  name: string;
  text: string;
  variant: string;
}

interface Problem {
  line: number;
  text: string;
}

interface Catalogue {
  scenarios: Record<string, string>;
  labs: { number: string; name: string; title: string; aim: string; minutes: number }[];
}

interface Opened {
  draft?: Draft;
  lab?: Draft;
  overrides?: string[];
  jobs?: object[];
  notes?: string[];
}

interface Move {
  control: string;
  value: string;
  vertex?: string;
  length?: string;
  taskmanager?: string;
}

interface Dial {
  text: string;
  steps: string[];
  at: number;
  note: string;
}

interface Form {
  name: string;
  description: string;
  variants: string[];
  variant: string;
  warnings: Problem[];
  policy: string;
  ownPolicies: string[];
  debloat: boolean;
  dials: Record<string, Dial>;
  vertices: VertexForm[];
  failures: string[];
  midway: string;
  taskManagers: number;
  changes: Changes;
  real: boolean;
}

interface Changes {
  lines: string;
  warnings: string[];
  overruled: Problem[];
}

interface VertexForm {
  name: string;
  label: string;
  parallelism: number;
  inputs: { from: string; partition: string }[];
  dials: Record<string, Dial>;
  stalls: string[];
}

type Status = "ok" | "problems" | "unknown";

interface Outcome {
  verdict: Status;
  provisional: boolean;
  headline: string;
  reasons: string[];
  warnings: Problem[];
  bottleneck: string;
  figures: Figure[];
  loads: Record<string, Load>;
  reduced: string;
  trust: string;
  scope: string;
  forecast: string;
  wasDown: boolean;
}

interface Figure {
  name: string;
  text: string;
  value: number | null;
  better: -1 | 0 | 1;
  note: string;
  enough: boolean;
  added: boolean;
  needless: boolean;
}

interface Load {
  busy: number;
  backpressured: number;
  idle: number;
}

interface LabReply {
  html: string;
  draft: Draft | null;
  title: string;
  questions: number;
  answered: number;
  right: number;
  checkpoint: number;
}

// What the scripts pass among themselves.

/** All that the page shows follows from this and, for a lab, from the notebook. */
interface State extends Place, LabName {
  page: string;
  draft: Draft;
  /** The draft as it was before the last change. */
  before: Draft | null;
  editor: string;
  vertex: string;
  view: string;
  against: string;
  goal: string;
  /** With "", it is the one that the notebook has. */
  seed: string;
  /** The histories of real jobs, as the engine gave them. */
  jobs: object[];
}

interface LabName {
  /** A built-in lab's name, or that of the file whose text is labText. Empty shows the course. */
  lab: string;
  labText: string;
}

/** What a link gives to a lab. */
interface Given {
  answers: Record<string, string>;
  solve: boolean;
}

/** All that a student has done in one lab. Browsers store it, so a name here never changes its meaning. */
interface LabWork extends LabName {
  title: string;
  /** That of the sheet that was last worked on. */
  seed: string;
  /** What the seed's field has, until that is drawn. */
  typedSeed?: string;
  sheets: LabSheet[];
}

interface LabSheet {
  seed: string;
  /** The answers by question: as they stand in the fields, and as they were last marked. */
  typed: Record<string, string>;
  marked: Record<string, string>;
  solve: boolean;
  right: number;
  questions: number;
}

type OnProgress = (text: string) => void;

/** Changes the state, and shows it. With replace, Back does not stop at the state before. */
type Go = (changes: Partial<State>, replace?: boolean) => void;

/** Go's wasm_exec.js and cmd/ckptsim-wasm define these in the worker. */
interface EngineScope {
  importScripts(name: string): void;
  Go: new () => { importObject: WebAssembly.Imports; run(instance: WebAssembly.Instance): Promise<void> };
  answer(path: string, body: Uint8Array, onProgress: OnProgress): { failed: boolean; body: Uint8Array };
  postMessage(message: unknown): void;
}
