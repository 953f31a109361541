package charts

import (
	"bytes"
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/experiment/sweep"
	"github.com/ckptsim/ckptsim/internal/text/plain"
)

// table is a command's CSV. The chart of two columns is drawn from those very cells, so it can show any of them.
type table struct {
	subject string // starts the title
	write   func(io.Writer) error
	keys    sweep.Grid
	// series is the column whose values get a look each, and x and y are those for an axis that the user does not choose.
	series, x, y string
	seeds        int // rows to a spot

	heading []string
	rows    [][]string
}

// column is one of a table's.
type column struct {
	name  string
	index int
	key   *sweep.Axis // if it is a varied key
	names []string    // its values, if they are not figures
}

// scenarioColumn is in an evaluation's table. It is empty in the rows of the mean over all.
const scenarioColumn = "scenario"

func (t *table) read() {
	var b bytes.Buffer
	_ = t.write(&b) // to memory
	all, _ := csv.NewReader(&b).ReadAll()
	t.heading, t.rows = all[0], all[1:]
	if i := slices.Index(t.heading, scenarioColumn); i >= 0 {
		t.rows = slices.DeleteFunc(t.rows, func(row []string) bool { return row[i] == "" })
	}
}

func (t *table) column(name string) column {
	c := column{name: name, index: slices.Index(t.heading, name)}
	if c.index < 0 {
		return c
	}
	isFigure := !slices.Contains([]string{t.series, scenarioColumn, "seed"}, name)
	if c.index < len(t.keys) {
		c.key, isFigure = &t.keys[c.index], false
	}
	hasText := func(row []string) bool {
		_, err := strconv.ParseFloat(row[c.index], 64)
		return err != nil && row[c.index] != ""
	}
	if isFigure && !slices.ContainsFunc(t.rows, hasText) {
		return c
	}
	for _, row := range t.rows {
		if cell := row[c.index]; cell != "" && !slices.Contains(c.names, cell) {
			c.names = append(c.names, cell)
		}
	}
	return c
}

func (c column) label() string {
	if c.key != nil {
		return c.key.Label()
	}
	return labelOf(c.name)
}

func (c column) typedLabel() string {
	if c.key != nil {
		return typedLabel(*c.key)
	}
	return c.label()
}

// cell is empty for a column that the table lacks.
func (c column) cell(row []string) string {
	if c.index < 0 {
		return ""
	}
	return row[c.index]
}

// asText undoes the apostrophe that [plain.Cell] adds.
func asText(cell string) string {
	if text := strings.TrimPrefix(cell, "'"); plain.Cell(text) == cell {
		return text
	}
	return cell
}

// band is the column's figure over some rows, or the place of their name.
func (c column) band(rows [][]string) summary.Band {
	cell := c.cell(rows[0])
	switch {
	case c.key != nil:
		positions, _ := c.key.Positions()
		return exactly(positions[slices.IndexFunc(c.key.Values, func(v string) bool { return plain.Cell(v) == cell })])
	case c.names != nil && cell != "":
		return exactly(float64(slices.Index(c.names, cell)))
	}
	var values []float64
	for _, row := range rows {
		if v, err := strconv.ParseFloat(c.cell(row), 64); err == nil {
			values = append(values, v)
		}
	}
	if slices.Min(append(values, 0)) < 0 {
		return summary.SignedBandOf(values)
	}
	return summary.BandOf(values)
}

func (c column) isFigure() bool { return c.key == nil && c.names == nil }

// continuous reports whether there are values between its values.
func (c column) continuous() bool { return c.isFigure() || c.key != nil && c.key.Sized() }

func (c column) axis(scale Scale, values []float64) axis {
	switch {
	case c.key != nil:
		return scale.key(*c.key)
	case c.names != nil:
		var names []string
		for _, name := range c.names {
			names = append(names, asText(name))
		}
		return namesAxis(c.label(), names)
	case strings.Contains(c.name, "_ratio"):
		return scale.ratios(c.label(), values)
	}
	return scale.or(false).axis(c.label(), unitOfColumn(c.name), values).padded()
}

// groups parts rows by their cells in some columns, in the order in which they first come.
func groups(rows [][]string, by ...column) (all [][][]string) {
	places := map[string]int{}
	for _, row := range rows {
		var id string
		for _, c := range by {
			id += c.cell(row) + "\n"
		}
		if _, seen := places[id]; !seen {
			places[id], all = len(all), append(all, nil)
		}
		all[places[id]] = append(all[places[id]], row)
	}
	return all
}
