package sweep

import (
	"encoding/csv"
	"io"
	"slices"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/text/plain"
)

// Column is the axis's heading in a CSV file: its key, unless a figure has that name.
func (a Axis) Column() string {
	if slices.Contains(runs.SummaryColumns(), a.Key) {
		return "vary." + a.Key
	}
	return plain.Cell(a.Key)
}

// Columns are the headings of the keys in a CSV file.
func (g Grid) Columns() (columns []string) {
	for _, axis := range g {
		columns = append(columns, axis.Column())
	}
	return columns
}

// Cells are a point's values under [Grid.Columns].
func (g Grid) Cells(point []int) (cells []string) {
	for n, axis := range g {
		cells = append(cells, plain.Cell(axis.Values[point[n]]))
	}
	return cells
}

// Columns are those of the sweep's CSV.
func (s *Sweep) Columns() []string { return append(s.Axes.Columns(), runs.SummaryColumns()...) }

// WriteHeading writes the first line of the sweep's CSV.
func (s *Sweep) WriteHeading(w io.Writer) error {
	return csv.NewWriter(w).WriteAll([][]string{s.Columns()})
}

// WriteRow writes one further line.
func (s *Sweep) WriteRow(w io.Writer, row Row) error {
	return csv.NewWriter(w).WriteAll([][]string{append(s.Axes.Cells(row.Point), runs.SummaryCells(s.Variants[row.Variant], row.Summary)...)})
}

// WriteCSV writes the heading and the rows.
func (s *Sweep) WriteCSV(w io.Writer, rows []Row) error {
	err := s.WriteHeading(w)
	for i := 0; i < len(rows) && err == nil; i++ {
		err = s.WriteRow(w, rows[i])
	}
	return err
}
