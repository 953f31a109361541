// What internal/render/replay records. Its take.go says what each field means.

interface Take {
  checkpoint: Checkpoint;
  subtasks: number;
  hiddenVertices: number;
  segmentSize: number;
  nodes: TaskNode[];
  lanes: Lane[];
  frames: Frame[];
  chunks: Chunk[];
  undrawn: number;
  uncounted: number;
}

interface Checkpoint {
  id: number;
  type: string;
  status: "completed" | "failed" | "in_progress";
  failure_reason: string;
  trigger_ms: number;
  duration_ms: number;
  size_bytes: number;
  persisted_bytes: number;
  subtasks: SubtaskFigures[];
}

interface SubtaskFigures {
  vertex: string;
  index: number;
  start_delay_ms: number;
  alignment_ms: number;
  sync_ms: number;
  async_ms: number;
  end_to_end_ms: number;
  size_bytes: number;
  persisted_input_bytes: number;
  persisted_output_bytes: number;
  barrier: string;
}

interface TaskNode {
  vertex: string;
  index: number;
  others?: number;
  row: number;
  taskManager: number;
  inputs: number;
  critical?: boolean;
  unseen?: number;
}

interface Lane {
  from: number;
  to: number;
  others?: number;
  remote?: boolean;
  forced?: boolean;
  queued?: number;
  wait?: { took: number; records: number; bytes: number; cut?: boolean };
}

interface Frame {
  at: number;
  step?: Step;
  waiting?: string;
  nodes: NodeState[];
  lanes: LaneState[];
  acked: number;
  chunks: number;
  undrawnChunks: number;
  undrawnBytes: number;
  ended?: boolean;
}

interface Step {
  kind: string;
  caption: string;
  nodes?: number[];
  jumps?: { lane: number; input?: boolean; bytes: number }[];
  took?: number;
}

interface Holder {
  kind: "timers" | "bundle" | "calls" | "batch";
  capacity: number;
  records: number;
  leaving: number;
}

interface NodeState {
  doing?: string;
  holders?: Holder[];
  backlog?: { bytes: number; ahead: number };
  slowdown?: number;
  phase?:
    | "waiting"
    | "aligning"
    | "flush"
    | "sync"
    | "upload"
    | "file"
    | "sent"
    | "acked"
    | "declined"
    | "late"
    | "restarted";
  barriers?: number;
  acked?: number;
}

type Zone = "output" | "wire" | "input" | "reading";

interface LaneState extends Partial<Record<Zone, Item[]>> {
  blocked?: boolean;
  credit?: number;
  tally?: { sent: number; read: number; blocked: number; persisted: number };
}

interface Item {
  pos: number;
  bytes: number;
  buffers?: number;
  open?: boolean;
  later?: boolean;
  persisted?: boolean;
  marker?: "barrier" | "cancel" | "recovery";
  checkpoint?: number;
  style?: string;
}

interface Chunk {
  lane: number;
  input?: boolean;
  pos: number;
  bytes: number;
  stored: number;
}

// What the scripts pass among themselves.

interface Box {
  x: number;
  y: number;
  w: number;
  h: number;
}

/** Where a lane's parts lie. Each queue empties at its bottom. */
type LanePlan = Record<Zone, Box> & { roomy: boolean; pitch: number };

/** The room that a panel's drawing has. */
interface Room {
  pixels: number;
  /** The replay fills the screen. */
  presenting: boolean;
}

/** A moment of the replay. Steps count from 1, and 2.5 is halfway from 2 to 3; 0 and "" leave the choice to the player. */
interface Place {
  checkpoint: string;
  step: number;
}

interface Plan {
  width: number;
  height: number;
  /** Pixels for each byte of a queue. */
  scale: number;
  nodes: Box[];
  lanes: LanePlan[];
  store: Box;
  chunks: Box[];
  /** By node, the amount that fills each of its gauges. */
  gauges: number[][];
}

/** A bar in a subtask's box, as one frame has it. */
interface Gauge {
  kind: Holder["kind"] | "backlog";
  /** What it holds, and a second amount that is drawn after that. */
  amount: number;
  second: number;
  /** 0 is no bound. */
  capacity: number;
  /** At length, and then for less and less room. */
  labels: string[];
}

/** An item in its place. */
interface Sprite extends Box {
  lane: number;
  zone: Zone;
  item: Item;
  /** Bytes between it and the receiver. */
  ahead: number;
  opacity: number;
}

/** What one variant shows: a blend of two frames. */
interface Shot {
  from: Frame;
  to: Frame;
  share: number;
  /** The one of the two whose labels hold. */
  frame: Frame;
  step: Step | undefined;
  /** The clock stands at that step. */
  fresh: boolean;
}

type Target = { kind: "node" | "lane" | "chunk"; index: number } | { kind: "item"; sprite: Sprite } | { kind: "store" };
