package lab

import (
	"regexp"
	"strings"
	"sync"

	"github.com/ckptsim/ckptsim/internal/lab/formula"
)

// Term is one of Flink's words, with its meaning.
type Term struct {
	Word  string `json:"word"`
	Means string `json:"means"`
}

// glossary is also the table in docs/primer.md, and a test keeps the two the same.
var glossary = []struct {
	Term
	spelt string // a pattern for the starts of its spellings, where that is not the word itself
}{
	{Term{"vertex", "one step of a job"}, "vert(ex|ices)"},
	{Term{"subtask", "one parallel copy of a vertex, with one thread. `check x3` has three: its parallelism is 3"}, `subtask|parallelism|x\d`},
	{Term{"source", "a vertex that reads from outside the job, such as from a log that can be read again"}, ""},
	{Term{"edge", "the link between two vertices. It has a queue for each sender and each of its receivers"}, ""},
	{Term{"key", "the part of a record that says whose it is, such as a customer. A hot key has most of the records"}, `keys?\b`},
	{Term{"hash edge", "an edge on which a record's key picks the receiver"}, "hash"},
	{Term{"rebalance edge", "an edge on which each sender serves all receivers in turn"}, "rebalance"},
	{Term{"rescale edge", "an edge on which each sender serves a few receivers; a forward edge has just one"}, "rescale|forward"},
	{Term{"broadcast edge", "an edge on which every receiver gets every record"}, "broadcast"},
	{Term{"TaskManager", "a worker process, which runs subtasks. Between two of them, records cross the network"}, ""},
	{Term{"channel", "the queue from one subtask to another"}, ""},
	{Term{"buffer", "a block of memory that carries records along a queue"}, ""},
	{Term{"floating buffer", "a receiver's spare buffer, which any of its remote senders may fill"}, "floating"},
	{Term{"backpressure", "a sender has to wait, because its queue is full"}, ""},
	{Term{"busy, idle", "a subtask works on records, or has none. For the rest of its time it is backpressured"}, "busy|idle"},
	{Term{"backlog", "records that wait outside the job for a source to read them; also called lag"}, ""},
	{Term{"state", "what a subtask remembers between records, such as counts"}, `state\b`},
	{Term{"join", "a vertex that matches the records of two inputs by their key"}, "join (x|match|reads|takes)"},
	{Term{"flatMap", "a step that may send many records for each one that it reads, all as one piece of work"}, ""},
	{Term{"window", "a span of time whose records a vertex gathers, to send one result for each key when it ends"}, ""},
	{Term{"timer", "an alarm that a subtask sets, to do some work later. A window has one for each key"}, ""},
	{Term{"garbage collection", "a pause in which Java frees memory, and no subtask of that process works"}, ""},
	{Term{"checkpoint", "a saved, consistent copy of the whole job, to restart from after a failure"}, ""},
	{Term{"trigger", "the moment at which Flink tells the sources to start a checkpoint"}, ""},
	{Term{"interval", "the time from one trigger to the next"}, ""},
	{Term{"barrier", "a checkpoint's marker in a queue. It parts the records before the checkpoint from those after"}, ""},
	{Term{"snapshot", "one subtask's copy of its state. It stops to take it (sync), and works on while it uploads (async)"}, "snapshot|a?sync"},
	{Term{"aligned", "barriers wait in line, and a subtask takes its snapshot once all of them are in"}, ""},
	{Term{"unaligned", "barriers overtake queued records, which are then saved in the checkpoint"}, ""},
	{Term{"aligned timeout", "how long a barrier waits in line before it overtakes"}, ""},
	{Term{"in-flight data", "records that are sent and not yet processed. To persist them is to save them"}, "in.flight|persist"},
	{Term{"start delay", "the time from the trigger to a subtask's first barrier"}, ""},
	{Term{"alignment", "the time from a subtask's first barrier to its last"}, ""},
	{Term{"End to End Duration", "the time from the trigger until the last snapshot is stored"}, ""},
	{Term{"expire", "a checkpoint is given up, because it took longer than the checkpoint timeout"}, ""},
	{Term{"debloating", "Flink shrinks the buffers, so that a full queue takes a set time to read"}, "debloat"},
	{Term{"recovery", "after a failure, the job restores its last checkpoint, and does the work since then again"}, "recover|restore"},
	{Term{"exactly-once", "the usual mode: a record may be processed again after a restart, but counts once in the state"}, ""},
	{Term{"at-least-once", "a mode in which barriers block nothing, so a restart may count a record twice"}, ""},
	{Term{"Flink's UI", "the web pages on which Flink shows a running job's figures"}, `UI\b`},
}

var spellings = sync.OnceValue(func() (all []*regexp.Regexp) {
	for _, g := range glossary {
		spelt := g.spelt
		if spelt == "" {
			spelt = g.Word
		}
		all = append(all, regexp.MustCompile(`(?i)\b(`+spelt+`)`))
	}
	return all
})

// terms returns the words that a sheet uses, those of its lab's feedback and lesson,
// and those that their meanings use in turn.
func (s *Sheet) terms(l *Lab) []Term {
	texts := []string{s.Story}
	for _, t := range l.wording {
		texts = append(texts, t.Fill(func(formula.Hole) string { return "" }))
	}
	for _, e := range s.FlinkUI {
		texts = append(append(texts, e.Title), e.Columns...)
	}
	for _, q := range s.Questions {
		texts = append(append(texts, q.Ask, q.Hint), q.Goals...)
		for _, c := range q.Choices {
			texts = append(texts, c.Word, c.Means)
		}
	}
	used := make([]bool, len(glossary))
	for len(texts) > 0 {
		text := strings.Join(strings.Fields(strings.Join(texts, " ")), " ")
		texts = nil
		for i, spelling := range spellings() {
			if !used[i] && spelling.MatchString(text) {
				used[i], texts = true, append(texts, glossary[i].Means)
			}
		}
	}
	terms := []Term{}
	for i, g := range glossary {
		if used[i] {
			terms = append(terms, g.Term)
		}
	}
	return terms
}
