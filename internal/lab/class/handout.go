package class

import (
	"context"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/ckptsim/ckptsim/internal/experiment/batch"
	"github.com/ckptsim/ckptsim/internal/host/atomicfile"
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

// The names of what [Handouts.Write] makes. The key stays out of the folder that goes to the students.
const (
	EachFolder = "handouts"
	AllFile    = "handouts.html"
	KeyFile    = "key.html"
	KeyCSVFile = "key.csv"
)

// Write makes a page for each student, one page with all of them for the printer, and the key.
func (h *Handouts) Write(dir string) error {
	if err := os.MkdirAll(filepath.Join(dir, EachFolder), 0o777); err != nil {
		return err
	}
	page := func(path, name string, students []handout) error {
		return atomicfile.Write(filepath.Join(dir, path), func(w io.Writer) error { return pages().ExecuteTemplate(w, name, students) })
	}
	for i, s := range h.students {
		if err := page(filepath.Join(EachFolder, s.fileName(i+1, len(h.students))), "handouts", h.students[i:i+1]); err != nil {
			return err
		}
	}
	if err := page(AllFile, "handouts", h.students); err != nil {
		return err
	}
	if err := atomicfile.Write(filepath.Join(dir, KeyCSVFile), func(w io.Writer) error { return writeRows(w, h.keyRows()) }); err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(dir, KeyFile), func(w io.Writer) error { return pages().ExecuteTemplate(w, "key", h.keyPage()) })
}

// fileName has only the letters and digits of a name, so that no name can steer the
// path. Its number keeps the roster's order, and keeps like names apart.
func (h handout) fileName(number, of int) string {
	const mostLetters = 40
	name := []rune(strings.ReplaceAll(lab.Words(h.Name()), " ", "-"))
	stem := fmt.Sprintf("%0*d-%s", len(strconv.Itoa(of)), number, string(name[:min(len(name), mostLetters)]))
	return strings.TrimRight(stem, "-") + ".html"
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
