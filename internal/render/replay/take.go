package replay

import (
	"bytes"
	"compress/gzip"
	"encoding/json"

	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model"
)

// These types are the page's input. take.d.ts, beside its scripts, mirrors them.

// Take is one checkpoint of one variant, frame by frame.
type Take struct {
	// Checkpoint lists only the subtasks that are drawn.
	Checkpoint model.Checkpoint `json:"checkpoint"`
	Subtasks   int              `json:"subtasks"` // of the whole job
	// HiddenVertices are neither drawn nor summed up in a node.
	HiddenVertices int         `json:"hiddenVertices"`
	SegmentSize    model.Bytes `json:"segmentSize"`

	Nodes  []Node  `json:"nodes"`
	Lanes  []Lane  `json:"lanes"`
	Frames []Frame `json:"frames"`
	Chunks []Chunk `json:"chunks"` // in the order of persisting
	// Undrawn is the part of persisted_bytes that is not in Chunks.
	Undrawn int64 `json:"undrawn"`
	// Uncounted was persisted by subtasks that never acknowledged, so it is not in persisted_bytes.
	Uncounted int64 `json:"uncounted"`
}

// Node is a subtask, or the rest of a vertex's subtasks.
type Node struct {
	Vertex      string `json:"vertex"`
	Index       int    `json:"index"`
	Others      int    `json:"others,omitzero"` // how many it sums up
	Row         int    `json:"row"`
	TaskManager int    `json:"taskManager"`
	Inputs      int    `json:"inputs"`
	Critical    bool   `json:"critical,omitzero"`
	// Unseen is how many of its inputs have no lane to themselves.
	Unseen int `json:"unseen,omitzero"`
}

// Lane is a channel, or the rest of an edge's channels.
type Lane struct {
	From   int  `json:"from"` // a position in Nodes
	To     int  `json:"to"`
	Others int  `json:"others,omitzero"` // how many it sums up
	Remote bool `json:"remote,omitzero"`
	Forced bool `json:"forced,omitzero"`
	// Queued is what the channels that it sums up held at the trigger.
	Queued int64 `json:"queued,omitzero"`
	// Wait is its barrier's, if that kept its place in the queue.
	Wait *QueueWait `json:"wait,omitzero"`
}

// QueueWait is a barrier's time in a queue, and what its receiver read in that time from
// all its inputs. These are the figures that the explanation gives for that barrier.
type QueueWait struct {
	Took    model.Millis `json:"took"`
	Records int64        `json:"records"`
	Bytes   int64        `json:"bytes"`        // 0 if the inputs' records differ in size
	Cut     bool         `json:"cut,omitzero"` // the checkpoint ended first
}

// Frame is the state at one moment. Several may share an instant.
type Frame struct {
	At   model.Millis `json:"at"` // since the trigger
	Step *Step        `json:"step,omitzero"`
	// Waiting is the caption of a frame between steps.
	Waiting string      `json:"waiting,omitzero"`
	Nodes   []NodeState `json:"nodes"`
	Lanes   []LaneState `json:"lanes"`
	Acked   int         `json:"acked"`
	// Chunks is how many of the take's have been persisted by now. The undrawn
	// ones are only counted.
	Chunks        int   `json:"chunks"`
	UndrawnChunks int   `json:"undrawnChunks"`
	UndrawnBytes  int64 `json:"undrawnBytes"`
	Ended         bool  `json:"ended,omitzero"` // the checkpoint has its final status

	sights []sight // of a frame between steps
}

// Step is the barrier event that a frame shows the outcome of, or the wait that it is in the middle of.
type Step struct {
	Kind    StepKind `json:"kind"`
	Caption string   `json:"caption"`
	Nodes   []int    `json:"nodes,omitempty"` // those that it is about
	Jumps   []Jump   `json:"jumps,omitempty"`
	// Took is the whole length of a wait.
	Took model.Millis `json:"took,omitzero"`
}

// Jump is a barrier that overtakes data.
type Jump struct {
	Lane  int   `json:"lane"`
	Input bool  `json:"input,omitzero"` // in the receiver's queue
	Bytes int64 `json:"bytes"`
}

// NodeState is what a node is doing. One that sums up has only Acked.
type NodeState struct {
	Doing    string   `json:"doing,omitzero"`
	Phase    Phase    `json:"phase,omitzero"`
	Barriers int      `json:"barriers,omitzero"` // read so far
	Acked    int      `json:"acked,omitzero"`
	Holders  []Holder `json:"holders,omitempty"`
	Backlog  Backlog  `json:"backlog,omitzero"`
	// Slowdown is set while its TaskManager has too few cores: computing takes so many times longer.
	Slowdown float64 `json:"slowdown,omitzero"`
}

// Holder is a [trace.Holder]: a window's timers, a bundle, a queue of asynchronous calls or a batch.
type Holder struct {
	Kind     trace.HolderKind `json:"kind"`
	Capacity int64            `json:"capacity"`
	Records  int64            `json:"records"`
	Leaving  int64            `json:"leaving"`
}

// Backlog is the data in all the channels into a subtask, drawn or not.
type Backlog struct {
	Bytes int64 `json:"bytes"`
	// Ahead is the part that it must read before it has all the checkpoint's barriers.
	Ahead int64 `json:"ahead"`
}

// Phase is how far a subtask has got with the checkpoint.
type Phase string

// The phases, in order.
const (
	phaseWaiting  Phase = "waiting"
	phaseAligning Phase = "aligning"
	phaseFlush    Phase = "flush" // a bundle or a batch must be empty before the barriers can leave
	phaseSync     Phase = "sync"
	phaseUpload   Phase = "upload"
	phaseFile     Phase = "file" // its state is stored, and its channel-state file is not
	phaseSent     Phase = "sent"
	phaseAcked    Phase = "acked"
	phaseDeclined Phase = "declined"
	// phaseLate is of a subtask that read its last barrier after the checkpoint was given up.
	phaseLate Phase = "late"
	// phaseRestarted is of a subtask that took the place of one that knew the checkpoint.
	phaseRestarted Phase = "restarted"
)

// LaneState is what a lane holds, each list in order of leaving. One that sums
// up has only Tally.
type LaneState struct {
	Output  []Item `json:"output,omitempty"`
	Wire    []Item `json:"wire,omitempty"`
	Input   []Item `json:"input,omitempty"`
	Reading []Item `json:"reading,omitempty"`
	Blocked bool   `json:"blocked,omitzero"`
	Credit  int    `json:"credit,omitzero"`
	Tally   Tally  `json:"tally,omitzero"`
}

// Tally counts the checkpoint's events on the channels that a lane sums up.
type Tally struct {
	Sent      int   `json:"sent"`
	Read      int   `json:"read"`
	Blocked   int   `json:"blocked"`
	Persisted int64 `json:"persisted"`
}

// Item is a buffer or, with a Marker, an event in the stream.
type Item struct {
	Pos   int64 `json:"pos"`
	Bytes int64 `json:"bytes"`
	// Buffers is set on an item that stands for the middle of a very long queue.
	Buffers   int  `json:"buffers,omitzero"`
	Open      bool `json:"open,omitzero"`
	Later     bool `json:"later,omitzero"` // written after the sender's snapshot
	Persisted bool `json:"persisted,omitzero"`

	Marker     string `json:"marker,omitzero"` // barrier, cancel or recovery
	Checkpoint int64  `json:"checkpoint,omitzero"`
	Style      string `json:"style,omitzero"`
}

// Chunk is a persisted buffer of a drawn channel.
type Chunk struct {
	Lane  int   `json:"lane"`
	Input bool  `json:"input,omitzero"` // the receiver persisted it
	Pos   int64 `json:"pos"`
	Bytes int64 `json:"bytes"`
	// Stored is its share of persisted_bytes: Bytes and a header, or 0 if its
	// subtask never acknowledged.
	Stored int64 `json:"stored"`
}

// pack is gzipped JSON. Frames repeat each other, so it shrinks them well.
func (t *Take) pack() []byte {
	var b bytes.Buffer
	z := gzip.NewWriter(&b)
	_ = json.NewEncoder(z).Encode(t) // to memory, and it holds no NaN
	_ = z.Close()
	return b.Bytes()
}
