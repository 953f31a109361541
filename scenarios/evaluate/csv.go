package evaluate

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"

	"github.com/ckptsim/ckptsim/internal/experiment/sweep"
	"github.com/ckptsim/ckptsim/internal/text/plain"
)

var figureColumns = [figureCount]string{"duration_p90_ms", "persisted_mean_bytes", "throughput", "failed_per_run", "useful_throughput"}

// heading is that of the CSV without the varied keys. Released columns keep their places, so detail stands at detailAt.
var heading, detailAt = func() ([]string, int) {
	columns := []string{"scenario", "policy", "baseline", "seeds", "completed", "failed", "duration_at_least"}
	var ratios []string
	for _, name := range figureColumns {
		columns = append(columns, name, name+"_pairs", name+"_difference", name+"_low", name+"_high")
		ratios = append(ratios, name+"_ratio", name+"_ratio_low", name+"_ratio_high")
	}
	at := slices.Index(columns, figureColumns[useful])
	return append(slices.Insert(columns, at, "detail"), ratios...), at
}()

// Columns are those that [Result.WriteCSV] will write.
func (e *Evaluation) Columns() []string { return append(e.grid.Columns(), heading...) }

// WriteCSV writes the rows, and then the overall ones. The varied keys come first. What a row lacks is empty.
func (r *Result) WriteCSV(w io.Writer) error {
	var grid sweep.Grid
	for _, axis := range r.Vary {
		grid = append(grid, sweep.Axis(axis))
	}
	table := [][]string{append(grid.Columns(), heading...)}
	for i, row := range slices.Concat(r.Rows, r.Overall) {
		point := grid.Point(i / len(r.Policies) % grid.Points())
		table = append(table, append(grid.Cells(point), slices.Insert(r.cells(row), detailAt, string(row.Detail))...))
	}
	return csv.NewWriter(w).WriteAll(table)
}

func (r *Result) cells(row Row) []string {
	number := func(v float64, known bool) string {
		if !known {
			return ""
		}
		return plain.Number(v)
	}
	cells := []string{
		plain.Cell(row.Scenario), plain.Cell(row.Policy), plain.Cell(r.Policies[0]), strconv.Itoa(r.Seeds),
		strconv.Itoa(row.Completed), strconv.Itoa(row.Failed), strconv.FormatBool(row.DurationAtLeast),
	}
	var ratios []string
	for _, f := range row.figures() {
		cells = append(cells, number(f.Mean, f.Seeds > 0), strconv.Itoa(f.Pairs),
			number(f.Difference, f.Pairs > 0), number(f.Low, f.Pairs > 1), number(f.High, f.Pairs > 1))
		ratios = append(ratios, number(f.Ratio.Value, f.Ratio.Pairs > 0), number(f.Ratio.Low, f.Ratio.Pairs > 1), number(f.Ratio.High, f.Ratio.Pairs > 1))
	}
	return append(cells, ratios...)
}
