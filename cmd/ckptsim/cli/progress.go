package cli

import (
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/ckptsim/ckptsim/internal/text/units"
)

const (
	// patience is how long work goes on before a bar is worth drawing.
	patience = 400 * time.Millisecond
	redraw   = 100 * time.Millisecond
	steps    = 1000
)

// progress draws a bar on standard error, if that is a terminal.
type progress struct {
	terminal io.Writer // nil when there is none

	mu     sync.Mutex
	next   time.Time // when to draw again
	shares []float64 // of each run in the current group
	bar    *progressbar.ProgressBar
	pace   pace
	drawn  bool
}

func newProgress(stderr io.Writer) *progress {
	p := &progress{next: time.Now().Add(patience)}
	if isTerminal(stderr) {
		p.terminal = stderr
	}
	return p
}

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// update records the share that is done of run i of n. Another n starts another bar.
func (p *progress) update(i, n int, share float64) {
	if p.terminal == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.shares) != n {
		p.erase()
		p.shares = make([]float64, n)
		p.pace = nil
		p.bar = progressbar.NewOptions(steps, progressbar.OptionSetWriter(p.terminal), progressbar.OptionSetWidth(30),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false), progressbar.OptionShowDescriptionAtLineEnd())
	}
	p.shares[i] = share
	if time.Now().Before(p.next) {
		return
	}
	done := 0.0
	for _, s := range p.shares {
		done += s
	}
	p.pace = append(p.pace, reading{time.Now(), done / float64(n)})
	description := "simulating"
	if left, known := p.pace.left(); known {
		description += ", about " + units.Duration(max(time.Second, left.Round(time.Second))) + " left"
	}
	p.bar.Describe(description)
	// A full bar would be left on the screen.
	_ = p.bar.Set(min(steps-1, int(done*steps)/n))
	p.next, p.drawn = time.Now().Add(redraw), true
}

// pace is the share that was done each time that the bar was drawn.
type pace []reading

type reading struct {
	at   time.Time
	done float64
}

// left estimates the time to go, from the later half of the time so far. A wide job
// first fills its buffers, which takes long and moves its clock little. So there is
// no estimate until the last two quarters have gone at about the same speed.
func (p pace) left() (_ time.Duration, known bool) {
	speed := func(from, to reading) float64 { return (to.done - from.done) / float64(to.at.Sub(from.at)) }
	last := len(p) - 1
	if last < 4 {
		return 0, false
	}
	earlier, later := speed(p[last/2], p[last*3/4]), speed(p[last*3/4], p[last])
	// A steady crawl through the first thousandth may still be that filling.
	steady := earlier > later/2 && earlier < later*2 && p[last/2].done >= 1.0/steps
	return time.Duration((1 - p[last].done) / speed(p[last/2], p[last])), steady
}

// clear takes the bar off the screen until the next update.
func (p *progress) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.erase()
}

func (p *progress) erase() {
	if p.drawn {
		_ = p.bar.Clear()
		p.drawn = false
	}
}

// above wraps w so that its text never shares a line with the bar.
func (p *progress) above(w io.Writer) io.Writer {
	if p.terminal == nil || !isTerminal(w) {
		return w
	}
	return aboveBar{p, w}
}

type aboveBar struct {
	progress *progress
	w        io.Writer
}

func (a aboveBar) Write(text []byte) (int, error) {
	a.progress.mu.Lock()
	defer a.progress.mu.Unlock()
	a.progress.erase()
	return a.w.Write(text)
}
