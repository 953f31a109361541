package class

import (
	"context"
	_ "embed"
	"html/template"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/ckptsim/ckptsim/internal/experiment/batch"
	"github.com/ckptsim/ckptsim/internal/lab"
)

//go:embed handout.html
var handoutHTML string

var pages = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(lab.HTMLFunctions()).Parse(handoutHTML))
})

// Handouts are each student's problems, and the answers to them.
type Handouts struct {
	details  []string // the headings of what says who a student is
	students []handout
}

// handout is one student's pages. Its fields are for the template.
type handout struct {
	Details   []string
	Seed      uint64
	Sheets    []*lab.Sheet
	Solutions []*lab.Solution
}

// Name is who the handout is for.
func (h handout) Name() string {
	return strings.Join(slices.DeleteFunc(slices.Clone(h.Details), func(cell string) bool { return cell == "" }), " · ")
}

// Handouts poses and solves the labs for each student, and tells progress of each that is done.
func (r *Roster) Handouts(ctx context.Context, labs []*lab.Lab, hints bool, options lab.Options, progress func(i, n int, share float64)) (*Handouts, error) {
	all := &Handouts{details: headings(r.details)}
	return all, batch.Each(ctx, len(r.students), runtime.GOMAXPROCS(0),
		func(ctx context.Context, i int) (handout, error) {
			h := handout{Details: r.students[i].pick(r.details), Seed: r.students[i].seed}
			for _, l := range labs {
				if err := h.add(ctx, l, hints, options); err != nil {
					return h, err
				}
			}
			return h, nil
		},
		func(i int, h handout) error {
			all.students = append(all.students, h)
			progress(i, len(r.students), 1)
			return nil
		})
}

func (h *handout) add(ctx context.Context, l *lab.Lab, hints bool, options lab.Options) error {
	e, err := l.Exercise(h.Seed, options)
	if err != nil {
		return err
	}
	sheet, err := e.Pose(ctx, hints)
	if err != nil {
		return err
	}
	solution, err := e.Solve(ctx)
	h.Sheets, h.Solutions = append(h.Sheets, sheet), append(h.Solutions, solution)
	return err
}

// keyRows is a file of answers that earns every mark.
func (h *Handouts) keyRows() [][]string {
	header := append(slices.Clone(h.details), seedName)
	for _, sheet := range h.students[0].Sheets {
		for _, q := range sheet.Questions {
			header = append(header, strings.TrimSuffix(q.ID+" ("+q.Unit+")", " ()"))
		}
	}
	rows := [][]string{header}
	for _, s := range h.students {
		row := append(slices.Clone(s.Details), strconv.FormatUint(s.Seed, 10))
		for _, solution := range s.Solutions {
			for _, w := range solution.Working {
				row = append(row, w.Simulated.Exact())
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// keyTable is one lab's answers, for marking on paper.
type keyTable struct {
	Lab     string
	Columns []string
	Rows    [][]string
}

func (h *Handouts) keyPage() (tables []keyTable) {
	for n, sheet := range h.students[0].Sheets {
		t := keyTable{Lab: sheet.Lab, Columns: []string{"Student", "Seed"}}
		for _, q := range sheet.Questions {
			t.Columns = append(t.Columns, q.Heading())
		}
		for _, s := range h.students {
			row := []string{s.Name(), strconv.FormatUint(s.Seed, 10)}
			for _, w := range s.Solutions[n].Working {
				row = append(row, rightAnswers(w))
			}
			t.Rows = append(t.Rows, row)
		}
		tables = append(tables, t)
	}
	return tables
}

// rightAnswers is all that is marked right, after the simulated figure if there is one.
func rightAnswers(w lab.Working) string {
	if w.Tolerance == "" {
		return w.SpellPassing()
	}
	return w.Simulated.String() + " (" + w.SpellPassing() + ")"
}
