package report

import (
	"encoding/base64"
	"fmt"

	"github.com/ckptsim/ckptsim/internal/render/replay"
	"github.com/ckptsim/ckptsim/model"
)

// detail is how much a page shows, apart from the replay.
type detail struct {
	variants int // that have tables of their own
	rows     int // of one table
	opened   int // checkpoints of a variant that open to their subtasks
	source   int // bytes of the scenario
	plot     int // bytes of one plot, and of its data
}

// details are tried in turn, until the page fits.
var details = []detail{
	{variants: 40, rows: 500, opened: 100, source: 200_000, plot: 400_000},
	{variants: 20, rows: 200, opened: 24, source: 100_000, plot: 200_000},
	{variants: 12, rows: 80, opened: 4, source: 50_000, plot: 120_000},
	{variants: 6, rows: 30, opened: 1, source: 20_000, plot: 60_000},
	{variants: 1, rows: 10, opened: 0, source: 5_000, plot: 0},
}

// fit writes the most detailed page that stays under a size. Half of that is for
// the scenes, unless the first alone needs more.
func (r *report) fit(limit int) ([]byte, error) {
	plots, err := r.plots()
	if err != nil {
		return nil, err
	}
	name := "sections.html"
	if r.wants(frame) {
		name = "page.html"
	}
	kept, size := 0, 0
	for _, scene := range r.scenes {
		if size += sizeOf(scene); size > limit/2 && kept > 0 {
			break
		}
		kept++
	}
	for _, scenes := range [][]replay.Scene{r.scenes[:kept], nil} {
		for _, d := range details {
			page, err := render(name, r.page(d, scenes, plots))
			if err != nil {
				return nil, err
			}
			if len(page) < limit {
				return page, nil
			}
		}
	}
	return nil, fmt.Errorf("%w: the page would be over 3 MB; pick one variant with --variant", model.ErrLimit)
}

func sizeOf(scene replay.Scene) (size int) {
	for _, take := range scene.Takes {
		size += base64.StdEncoding.EncodedLen(len(take))
	}
	return size
}
