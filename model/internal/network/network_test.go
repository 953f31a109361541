package network

import (
	"maps"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model/barrier"
	"github.com/ckptsim/ckptsim/sim"
)

// rig is some writers that all feed one gate, and stands in for their tasks.
type rig struct {
	clock   *sim.Clock
	gate    *Gate
	writers []*Writer
	chunks  []Chunk
	id      barrier.ID
	records int64 // written, less read
}

func (*rig) Settle()                         {}
func (*rig) Recall()                         {}
func (*rig) BarrierLetThrough()              {}
func (*rig) Follow(Mark)                     {}
func (*rig) OutputAvailable()                {}
func (*rig) BarrierLeft(barrier.ID)          {}
func (*rig) InputAvailable()                 {}
func (*rig) PriorityEvent(*Channel)          {}
func (r *rig) Persist(_ barrier.ID, c Chunk) { r.chunks = append(r.chunks, c) }

// newRig puts the gate on TaskManager 0, and a writer on each one given.
func newRig(cfg Config, recordSize int64, taskManagers ...int) *rig {
	r := &rig{clock: sim.NewClock()}
	n := NewFabric(cfg, r.clock.NewScope(), func(trace.Event) {}).NewNetwork(r.clock.NewScope())
	r.gate = n.NewGate(GateConfig{Weight: 1, Channels: len(taskManagers), RecordSize: recordSize}, r)
	for _, tm := range taskManagers {
		w := n.NewWriter(WriterConfig{
			Link: tm, Weight: 1, RecordSize: recordSize, Overdraft: overdraft,
			Channels: []ChannelConfig{{Remote: tm != 0, Count: 1, Pieces: 1}},
		}, r)
		n.Connect(&Channel{}, w, r.gate)
		r.writers = append(r.writers, w)
	}
	r.gate.Connect()
	return r
}

const overdraft = 20

func defaults() Config {
	return Config{
		SegmentSize: 32 << 10, PerChannel: 2, FloatingPerGate: 8, MaxPerChannel: 10,
		Links: 3, Latency: time.Millisecond,
	}
}

func (r *rig) wait(d time.Duration) {
	until := r.clock.Now() + d
	for more := true; more; {
		more = r.clock.Step(until)
	}
}

func (r *rig) write(w *Writer) bool {
	ok := w.Write()
	if ok {
		r.records++
	}
	return ok
}

// read takes one record or event, and reports whether there was one.
func (r *rig) read() bool {
	c, e := r.gate.Fetch()
	switch {
	case c == nil:
		return false
	case e == nil:
		r.gate.Take(&Mark{})
		r.gate.ReleaseIfRead()
		r.records--
	default:
		c.Resume()
	}
	return true
}

func (r *rig) releaseChunks() {
	for _, c := range r.chunks {
		c.Release()
	}
	r.chunks = nil
}

func TestASaturatedEdgeHoldsWhatFlinksDoes(t *testing.T) {
	const record = 100
	for _, c := range []struct {
		name        string
		taskManager int
		buffers     int64
	}{{"local", 0, 9}, {"remote", 1, 19}} {
		r := newRig(defaults(), record, c.taskManager)
		w := r.writers[0]
		for range 5 {
			for w.Available() {
				r.write(w)
			}
			r.wait(time.Second)
		}
		if full, stub := r.records*record/(32<<10), r.records*record%(32<<10); full != c.buffers || stub > record {
			t.Errorf("%s: %d full buffers and %d bytes, want %d and a stub", c.name, full, stub, c.buffers)
		}
	}
}

func TestABlockedWriterNeedsAllOfItsOverdraftBack(t *testing.T) {
	r := newRig(defaults(), 32<<10, 0)
	w := r.writers[0]
	for r.write(w) {
	}
	if r.records != 10+20 {
		t.Fatalf("it blocked after %d buffers, want the pool's 10 and 20 more", r.records)
	}
	reads := 0
	for ; !r.write(w); reads++ {
		r.read()
	}
	if reads != 21 {
		t.Errorf("it went on after %d buffers came back, want 21", reads)
	}
}

// Whatever happens, in the end every record is read and every buffer and credit is back.
func TestSegmentsAndCreditsAreConserved(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cfg := defaults()
		cfg.SegmentSize = 4096
		cfg.PerChannel = rapid.IntRange(0, 2).Draw(t, "per channel")
		cfg.Bandwidth = rapid.SampledFrom([]int64{0, 1 << 20}).Draw(t, "bandwidth")
		r := newRig(cfg, rapid.Int64Range(50, 9000).Draw(t, "record size"), 0, 1, 2)
		for range rapid.IntRange(1, 100).Draw(t, "steps") {
			r.randomStep(t)
		}
		r.gate.EndCapture(r.id)
		r.releaseChunks()
		for range 200 {
			for _, w := range r.writers {
				if w.left == 0 || r.write(w) {
					w.FinishBuffers()
					w.Channels[0].Emit(&Event{Kind: CancelMarker}) // pushes the last buffer out
				}
			}
			for r.read() {
			}
			r.wait(time.Second)
		}
		r.requireAtRest(t)
	})
}

func (r *rig) randomStep(t *rapid.T) {
	w := r.writers[rapid.IntRange(0, len(r.writers)-1).Draw(t, "writer")]
	n := rapid.IntRange(1, 100).Draw(t, "times")
	switch rapid.SampledFrom([]string{"write", "read", "flush", "wait", "barrier", "stored"}).Draw(t, "step") {
	case "write":
		for n > 0 && r.write(w) {
			n--
		}
	case "read":
		for n > 0 && r.read() {
			n--
		}
	case "flush":
		w.flush(w.Channels)
	case "wait":
		r.wait(time.Duration(n) * 50 * time.Microsecond)
	case "barrier":
		if r.id++; w.left == 0 {
			style := []barrier.Style{{Overtakes: true}, {Blocks: true}, {Blocks: true, Timeoutable: true}}[n%3]
			w.FinishBuffers()
			w.Channels[0].Emit(&Event{Checkpoint: barrier.Checkpoint{ID: r.id}, Style: style})
			r.gate.Capture(r.id)
		}
	case "stored":
		r.releaseChunks()
	}
}

func (r *rig) requireAtRest(t *rapid.T) {
	floating := r.gate.floating
	for i, c := range r.gate.Channels {
		floating += int64(c.floating)
		if used := c.writer.pool.used; used != 0 {
			t.Fatalf("writer %d still uses %d segments", i, used)
		}
		if c.remote && (c.exclusive != r.gate.exclusive || c.credit+c.notedCredit != c.exclusive+c.floating) {
			t.Fatalf("channel %d: %+v", i, *c)
		}
	}
	if floating != 8 || r.records != 0 {
		t.Fatalf("%d of 8 floating buffers are left, and %d records are unread", floating, r.records)
	}
}

// The vectors are those of Flink's own classes, with 20 buffers in use.
func TestDebloaterAnnouncesWhatFlinksDoes(t *testing.T) {
	cfg := &Debloat{Target: time.Second, Samples: 20, ThresholdPercent: 25, MinSize: 256, Starting: 1024}
	announcements := func(throughput int64) map[int]int64 {
		m, sizes := newMeter(cfg), map[int]int64{}
		m.throughput = throughput
		for run := 1; run <= 70; run++ {
			if m.resize(cfg, 32<<10, 20) {
				sizes[run] = m.announced
			}
		}
		return sizes
	}
	slow := map[int]int64{3: 1345, 6: 1767, 9: 2322, 12: 2989, 17: 3781, 32: 4728}
	if got := announcements(100_000); !maps.Equal(got, slow) {
		t.Errorf("got %v, want %v", got, slow)
	}
	if got := announcements(1e8); got[15] != 4008 || got[36] != 27077 || got[39] != 32768 || len(got) != 13 {
		t.Errorf("at a high throughput: got %v", got)
	}
}
