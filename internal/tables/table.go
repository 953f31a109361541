// Package tables lays results out for a terminal, under the column names of
// Flink's web UI.
package tables

import (
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/ckptsim/ckptsim/internal/plain"
)

// Width is the terminal columns that tables and paragraphs fit.
const Width = 100

// None stands for a figure that a run does not have.
const None = "-"

const (
	gap = "  "
	// narrowest is the width below which a text column is not wrapped.
	narrowest = 10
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
	Columns []Column
	Rows    [][]string
}

// New returns a table with no rows.
func New(columns ...Column) *Table { return &Table{Columns: columns} }

// Row adds a row. Missing cells are empty.
func (t *Table) Row(cells ...string) {
	row := make([]string, len(t.Columns))
	copy(row, cells)
	t.Rows = append(t.Rows, row)
}

// String lays the table out, with a newline after each line.
func (t *Table) String() string {
	w := table.NewWriter()
	w.SetStyle(table.Style{
		Box:     table.BoxStyle{MiddleHorizontal: "-", MiddleSeparator: gap, MiddleVertical: gap},
		Options: table.Options{SeparateColumns: true, SeparateHeader: true},
	})
	w.SuppressTrailingSpaces()

	var headings table.Row
	var configs []table.ColumnConfig
	for i, width := range t.widths() {
		c := t.Columns[i]
		headings = append(headings, plain.Lines(c.Heading))
		align := text.AlignLeft
		if c.Figures {
			align = text.AlignRight
		}
		configs = append(configs, table.ColumnConfig{
			Number: i + 1, Align: align, AlignHeader: align, VAlignHeader: text.VAlignBottom,
			WidthMax: width, WidthMaxEnforcer: wrap,
		})
	}
	w.SetColumnConfigs(configs)
	w.AppendHeader(headings)
	for _, cells := range t.Rows {
		row := make(table.Row, len(cells))
		for i, cell := range cells {
			row[i] = plain.Text(cell)
		}
		w.AppendRow(row)
	}
	return w.Render() + "\n"
}

// widths narrows the widest text columns until the table fits.
func (t *Table) widths() []int {
	widths := make([]int, len(t.Columns))
	total := -len(gap)
	for i, c := range t.Columns {
		widths[i] = text.LongestLineLen(plain.Lines(c.Heading))
		for _, row := range t.Rows {
			widths[i] = max(widths[i], width(plain.Text(row[i])))
		}
		widths[i] = min(widths[i], Width)
		total += widths[i] + len(gap)
	}
	for ; total > Width; total-- {
		widest := -1
		for i, c := range t.Columns {
			if !c.Figures && widths[i] > narrowest && (widest < 0 || widths[i] > widths[widest]) {
				widest = i
			}
		}
		if widest < 0 {
			break
		}
		widths[widest]--
	}
	return widths
}

// Paragraph wraps s to [Width] and ends it with a newline. Its first line starts
// with lead, and the others are indented as far.
func Paragraph(lead, s string) string {
	lead = plain.Text(lead)
	indent := min(width(lead), Width/2)
	body := wrap(plain.Text(strings.Join(strings.Fields(s), " ")), Width-indent)
	if width(lead) > indent {
		lead = wrap(strings.TrimSpace(lead), Width) + "\n" + strings.Repeat(" ", indent)
	}
	return lead + strings.ReplaceAll(body, "\n", "\n"+strings.Repeat(" ", indent)) + "\n"
}

func width(s string) int { return text.StringWidthWithoutEscSequences(s) }

// wrap breaks each line of s at spaces, and inside a word only if it must. The
// library's own wrapping counts a wide character as one column in places.
func wrap(s string, limit int) string {
	var lines []string
	for line := range strings.SplitSeq(s, "\n") {
		for rest := []rune(line); ; {
			n := fitting(rest, limit)
			lines = append(lines, strings.TrimRight(string(rest[:n]), " "))
			if rest = rest[n:]; len(rest) == 0 {
				break
			}
		}
	}
	return strings.Join(lines, "\n")
}

// fitting counts the runes that go on the next line, with the space that ends it.
func fitting(line []rune, limit int) int {
	used := 0
	for i, r := range line {
		if used += text.RuneWidth(r); used <= limit || i == 0 {
			continue
		}
		for j, r := range slices.Backward(line[1 : i+1]) {
			if r == ' ' {
				return j + 2
			}
		}
		return i
	}
	return len(line)
}
