// Package layout fits tables and paragraphs to a terminal.
package layout

import (
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/ckptsim/ckptsim/internal/text/plain"
)

// Width is the terminal columns that tables and paragraphs fit.
const Width = 100

// None stands for a figure that a run does not have.
const None = "-"

const (
	gap = "  "
	// A text column is not wrapped below narrowest. The first holds names, which
	// are better kept whole.
	narrowest, narrowestFirst = 16, 36
)

// The library would otherwise measure by the locale, and output would vary.
func init() { text.OverrideRuneWidthEastAsianWidth(false) }

// Column is a heading, which may have several lines, and its alignment.
type Column struct {
	Heading string
	Figures bool
}

// Left is a column of text, which wraps if the table is too wide.
func Left(heading string) Column { return Column{Heading: heading} }

// Right is a column of figures.
func Right(heading string) Column { return Column{Heading: heading, Figures: true} }

// Table is rows of cells under headings. Cells may hold users' text.
type Table struct {
	Title   string // optional
	Columns []Column
	// Rows have a cell for each column, or else one cell: a section's heading.
	Rows  [][]string
	Notes []string // paragraphs to go underneath
}

// New returns a table with no rows.
func New(columns ...Column) *Table { return &Table{Columns: columns} }

// Row adds a row. Missing cells are empty.
func (t *Table) Row(cells ...string) {
	row := make([]string, len(t.Columns))
	copy(row, cells)
	t.Rows = append(t.Rows, row)
}

// Section adds a heading across the table, over the rows that follow.
func (t *Table) Section(heading string) { t.Rows = append(t.Rows, []string{heading}) }

func (t *Table) isSection(row []string) bool { return len(row) < len(t.Columns) }

// String lays the table out, with a newline after each line. Text columns wrap
// to fit [Width]; figures that still do not fit go on in a table underneath.
func (t *Table) String() string {
	var b strings.Builder
	if t.Title != "" {
		b.WriteString(Paragraph("", t.Title))
	}
	for i, part := range t.split() {
		if i > 0 {
			b.WriteString("\n")
		}
		part.layOut(&b)
	}
	for _, note := range t.Notes {
		b.WriteString(Paragraph("", note))
	}
	return b.String()
}

func (t *Table) layOut(b *strings.Builder) {
	widths, _ := t.widths()
	var headings table.Row
	var configs []table.ColumnConfig
	for i, c := range t.Columns {
		headings = append(headings, plain.Lines(c.Heading))
		align := text.AlignLeft
		if c.Figures {
			align = text.AlignRight
		}
		configs = append(configs, table.ColumnConfig{
			Number: i + 1, Align: align, AlignHeader: align, VAlignHeader: text.VAlignBottom,
			WidthMin: widths[i], WidthMax: widths[i], WidthMaxEnforcer: wrap,
		})
	}
	w := table.NewWriter()
	w.SetStyle(table.Style{
		Box:     table.BoxStyle{MiddleHorizontal: "-", MiddleSeparator: gap, MiddleVertical: gap},
		Options: table.Options{SeparateColumns: true, SeparateHeader: true},
	})
	w.SuppressTrailingSpaces()
	w.SetColumnConfigs(configs)
	w.AppendHeader(headings)
	flush := func() {
		if lines := w.Render(); lines != "" {
			b.WriteString(lines + "\n")
		}
		w.ResetHeaders()
		w.ResetRows()
	}
	for _, cells := range t.Rows {
		if t.isSection(cells) {
			flush()
			b.WriteString(Paragraph("", cells[0]))
			continue
		}
		row := make(table.Row, len(cells))
		for i, cell := range cells {
			row[i] = plain.Text(cell)
		}
		w.AppendRow(row)
	}
	flush()
}

// split cuts a wide table into the fewest tables that fit. Each repeats the first column.
func (t *Table) split() []*Table {
	for n := len(t.Columns); n > 1; n-- {
		head := t.pick(1, n)
		if _, fits := head.widths(); !fits && n > 2 {
			continue
		}
		if n == len(t.Columns) {
			break
		}
		return append([]*Table{head}, t.pick(n, len(t.Columns)).split()...)
	}
	return []*Table{t}
}

// pick keeps the first column, and those from one position up to another.
func (t *Table) pick(from, to int) *Table {
	part := New(slices.Concat(t.Columns[:1], t.Columns[from:to])...)
	for _, row := range t.Rows {
		if !t.isSection(row) {
			row = slices.Concat(row[:1], row[from:to])
		}
		part.Rows = append(part.Rows, row)
	}
	return part
}

// widths narrows the widest text columns until the table fits, if it can.
func (t *Table) widths() (widths []int, fits bool) {
	widths = make([]int, len(t.Columns))
	total := -len(gap)
	for i, c := range t.Columns {
		widths[i] = text.LongestLineLen(plain.Lines(c.Heading))
		for _, row := range t.Rows {
			if !t.isSection(row) {
				widths[i] = max(widths[i], width(plain.Text(row[i])))
			}
		}
		widths[i] = min(widths[i], Width)
		total += widths[i] + len(gap)
	}
	for ; total > Width; total-- {
		widest := -1
		for i, c := range t.Columns {
			least := narrowest
			if i == 0 {
				least = narrowestFirst
			}
			if !c.Figures && widths[i] > least && (widest < 0 || widths[i] > widths[widest]) {
				widest = i
			}
		}
		if widest < 0 {
			return widths, false
		}
		widths[widest]--
	}
	return widths, true
}
