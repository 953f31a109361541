package replay

import (
	"bytes"
	"compress/gzip"
	"encoding/json"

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
}

// Step is the barrier event that a frame shows the outcome of.
type Step struct {
	Kind    StepKind `json:"kind"`
	Caption string   `json:"caption"`
	Nodes   []int    `json:"nodes,omitempty"` // those that act
	Jumps   []Jump   `json:"jumps,omitempty"`
}

// Jump is a barrier that overtakes data.
type Jump struct {
	Lane  int   `json:"lane"`
	Input bool  `json:"input,omitzero"` // in the receiver's queue
	Bytes int64 `json:"bytes"`
}

// NodeState is what a node is doing. One that sums up has only Acked.
type NodeState struct {
	Doing    string `json:"doing,omitzero"`
	Phase    Phase  `json:"phase,omitzero"`
	Barriers int    `json:"barriers,omitzero"` // read so far
	Acked    int    `json:"acked,omitzero"`
	// Held is the records in its bundle, its batch and its queue of calls.
	Held int64 `json:"held,omitzero"`
	// Slowdown is set while its TaskManager has too few cores: computing takes so many times longer.
	Slowdown float64 `json:"slowdown,omitzero"`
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
