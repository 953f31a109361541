package report

import (
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/text/layout"
)

// table is a table as the template draws it.
type table struct {
	*layout.Table
	Sortable bool
	// Tags are words that stand beside some rows' first cells, by row.
	Tags map[int]string
}

// Range is a cell that is one, with the line break that it gets on a phone. It is empty for any other.
func (table) Range(cell string) string {
	if low, high, ok := strings.Cut(cell, " to "); ok {
		return low + " to\n" + high
	}
	return ""
}

// tables drops the empty ones, and cuts the others down to the page's detail.
func (p *page) tables(all ...*layout.Table) (shown []table) {
	all = slices.DeleteFunc(all, func(t *layout.Table) bool { return len(t.Rows) == 0 })
	for _, t := range all {
		if more := len(t.Rows) - p.detail.rows; more > 0 {
			t.Rows = append(t.Rows[:p.detail.rows], []string{fmt.Sprintf("… %s left out", count(more))})
			p.leaveOut("Tables stop after %d rows; “ckptsim run --all” and “ckptsim compare” print them whole.", p.detail.rows)
		}
		if more := len(t.Notes) - p.detail.rows; more > 0 {
			t.Notes = append(t.Notes[:p.detail.rows], fmt.Sprintf("… %s left out", count(more)))
		}
		for _, texts := range append([][]string{t.Notes}, t.Rows...) {
			for i, text := range texts {
				texts[i] = clip(text, longestText)
			}
		}
		shown = append(shown, table{Table: t})
	}
	return shown
}

// TableHTML draws a table as the report does, for a page that has the [Assets].
func TableHTML(t *layout.Table) (template.HTML, error) {
	html, err := render("table", table{Table: t})
	return template.HTML(html), err
}
