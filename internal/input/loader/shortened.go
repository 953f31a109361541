package loader

import (
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/model"
)

// unshorten is for an import that shortened the checkpoint interval. To match, it also
// shortened the pause and sped up the state's changes. Once the user chooses an interval,
// those two go back to the real job's, unless the user has set them as well.
func (l *loader) unshorten(d *decoder) {
	if l.fit == nil || l.fit.Shortened == nil || d.job.Checkpointing.Interval == l.fit.Shortened.To {
		return
	}
	times := l.fit.Shortened.Times()
	pause, _ := flinkconf.Lookup(flinkconf.KeyMinPause)
	if d.config.Pos(pause.Key) == l.config[pause].Pos && !slices.Contains(l.fit.Corrected, pause.Key) {
		c := &d.job.Checkpointing
		c.MinPause = time.Duration(float64(c.MinPause) * times).Round(time.Millisecond)
	}
	for i := range d.job.Vertices {
		v := &d.job.Vertices[i]
		path := "vertices." + v.Name + ".state.changed"
		written, _ := NodeAt(l.root, path)
		if now, _ := NodeAt(d.root, path); v.State.Changed != nil && now == written && !slices.Contains(l.fit.Corrected, path) {
			v.State.Changed = new(max(1, model.BytesPerSecond(float64(*v.State.Changed)/times)))
		}
	}
}
