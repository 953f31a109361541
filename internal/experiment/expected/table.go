package expected

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/text/layout"
)

// Row is one run in a table.
type Row struct {
	Name string
	*Expected
	// Expires says that some of its checkpoints do, so that their duration is a lower bound.
	Expires bool
}

// Tables has one with the ranges of some runs and what would narrow them, or none if they have no ranges.
func Tables(corner string, rows []Row) []*layout.Table {
	figures := slices.DeleteFunc(slices.Clone(Figures), func(f Figure) bool {
		return !slices.ContainsFunc(rows, func(r Row) bool { return f.Text(r.Expected) != "" })
	})
	if len(figures) == 0 {
		return nil
	}
	t := &layout.Table{Title: Heading, Columns: []layout.Column{layout.Left(corner)}}
	for _, f := range figures {
		t.Columns = append(t.Columns, layout.Right(f.Name))
	}
	var asks []string
	askedBy := map[string][]string{}
	for _, r := range rows {
		cells := []string{r.Name}
		for _, f := range figures {
			text := f.Text(r.Expected)
			if text != "" && r.Expires && f.Name == Duration.Name {
				text += ", or more"
			}
			cells = append(cells, cmp.Or(text, layout.None))
		}
		if t.Row(cells...); r.Expected == nil {
			continue
		}
		if !slices.Contains(asks, r.NarrowedBy) {
			asks = append(asks, r.NarrowedBy)
		}
		askedBy[r.NarrowedBy] = append(askedBy[r.NarrowedBy], r.Name)
	}
	for _, ask := range asks {
		which := ""
		if len(asks) > 1 {
			which = " (" + strings.Join(askedBy[ask], ", ") + ")"
		}
		t.Notes = append(t.Notes, advice(which, ask))
	}
	return []*layout.Table{t}
}
