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

// WriteHeading writes the first line of the sweep's CSV.
func (s *Sweep) WriteHeading(w io.Writer) error {
	var cells []string
	for _, axis := range s.Axes {
		cells = append(cells, axis.Column())
	}
	return csv.NewWriter(w).WriteAll([][]string{append(cells, runs.SummaryColumns()...)})
}

// WriteRow writes one further line.
func (s *Sweep) WriteRow(w io.Writer, row Row) error {
	var cells []string
	for n, axis := range s.Axes {
		cells = append(cells, plain.Cell(axis.Values[row.Point[n]]))
	}
	return csv.NewWriter(w).WriteAll([][]string{append(cells, runs.SummaryCells(s.Variants[row.Variant], row.Summary)...)})
}

// WriteCSV writes the heading and the rows.
func (s *Sweep) WriteCSV(w io.Writer, rows []Row) error {
	err := s.WriteHeading(w)
	for i := 0; i < len(rows) && err == nil; i++ {
		err = s.WriteRow(w, rows[i])
	}
	return err
}
