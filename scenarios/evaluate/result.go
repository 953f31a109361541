package evaluate

import (
	"cmp"
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/text/plain"
	"github.com/ckptsim/ckptsim/model"
)

// Result is what an evaluation measured.
type Result struct {
	Policies []string `json:"policies"` // their labels; the first is the baseline
	Seeds    int      `json:"seeds"`
	// Rows are by scenario, and then by policy.
	Rows []Row `json:"rows"`
	// Overall has a row for each policy, with no scenario. Each figure is the mean over the
	// scenarios in which every run has it. Its interval is of the seeds, for these very scenarios.
	Overall []Row `json:"overall"`
	// Reduced says that some runs were reduced, and how far to trust them. It is empty if none was.
	Reduced string `json:"reduced,omitempty"`
	// Fits has, for each imported scenario, "fits", "does not fit" or "unchecked".
	Fits map[string]string `json:"fits,omitempty"`
}

// Row is one policy in one scenario.
type Row struct {
	Scenario string `json:"scenario"`
	Policy   string `json:"policy"`
	// Detail is reduced if any of the row's runs was, and else full.
	Detail model.Detail `json:"detail"`
	// Completed and Failed count the checkpoints of all seeds, with those of the warm-up.
	Completed int `json:"completed"`
	Failed    int `json:"failed"`

	// Duration is a run's p90, in milliseconds. A checkpoint that did not complete is
	// in it with the time that it ran, and then DurationAtLeast is true.
	Duration        Figure `json:"duration_p90_ms"`
	DurationAtLeast bool   `json:"duration_at_least"`
	// Persisted is the in-flight bytes of a run's mean completed checkpoint.
	Persisted Figure `json:"persisted_mean_bytes"`
	// Throughput is the records that the sources emit in a second.
	Throughput Figure `json:"throughput"`
	// Failures is the failed checkpoints of a run.
	Failures Figure `json:"failed_per_run"`
	// Useful is Throughput with each record counted once. They differ only if some run Restarted.
	Useful    Figure `json:"useful_throughput"`
	Restarted bool   `json:"restarted"`
}

// Restarted reports whether any run did, so that useful work says more than throughput.
func (r *Result) Restarted() bool {
	return slices.ContainsFunc(r.Rows, func(row Row) bool { return row.Restarted })
}

func (r *Row) figures() [figureCount]*Figure {
	return [...]*Figure{duration: &r.Duration, persisted: &r.Persisted, throughput: &r.Throughput, failed: &r.Failures, useful: &r.Useful}
}

var figureColumns = [figureCount]string{"duration_p90_ms", "persisted_mean_bytes", "throughput", "failed_per_run", "useful_throughput"}

// Figure is a mean over seeds, and how it differs from the baseline's.
type Figure struct {
	Seeds int     `json:"seeds"` // that have the figure; with none, Mean says nothing
	Mean  float64 `json:"mean"`
	// Pairs counts the seeds in which the baseline has the figure too; it is 0 for the
	// baseline itself. Difference is the mean, over those, of this figure less the baseline's.
	Pairs      int     `json:"pairs"`
	Difference float64 `json:"difference"`
	// Low and High are the difference's 95% confidence interval, by Student's t. It takes two pairs.
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// figureOf takes a value for each seed. The baseline is nil for the baseline itself.
func figureOf(values, baseline []float64) Figure {
	var differences []float64
	for seed := range baseline {
		differences = append(differences, values[seed]-baseline[seed])
	}
	own := summary.SignedBandOf(slices.DeleteFunc(slices.Clone(values), math.IsNaN))
	paired := summary.SignedBandOf(slices.DeleteFunc(differences, math.IsNaN))
	return Figure{Seeds: own.N, Mean: own.Mean, Pairs: paired.N, Difference: paired.Mean, Low: paired.Low, High: paired.High}
}

// result takes the samples by scenario, then policy, then seed.
func (e *Evaluation) result(samples []sample, seeds int) *Result {
	var reductions []*model.Reduction
	for _, s := range samples {
		reductions = append(reductions, s.reduction)
	}
	r := &Result{Policies: e.policies, Seeds: seeds, Reduced: runs.ReductionNote(reductions...)}
	scenarios := slices.Collect(slices.Chunk(samples, len(e.policies)*seeds))
	for i, scenario := range scenarios {
		r.Rows = append(r.Rows, e.rows(e.scenarios[i], scenario)...)
	}
	r.Overall = e.rows("", meanOf(scenarios))
	return r
}

// rows takes one scenario's samples, by policy and then by seed.
func (e *Evaluation) rows(scenario string, samples []sample) (rows []Row) {
	var baseline [figureCount][]float64
	for ofPolicy := range slices.Chunk(samples, len(samples)/len(e.policies)) {
		row := Row{Scenario: scenario, Policy: e.policies[len(rows)], Detail: model.Full}
		var values [figureCount][]float64
		for _, s := range ofPolicy {
			if s.reduction != nil {
				row.Detail = model.Reduced
			}
			row.Completed += s.completed
			row.Failed += s.failed
			row.DurationAtLeast = row.DurationAtLeast || s.unfinished
			row.Restarted = row.Restarted || s.restarted
			for f, v := range s.figures {
				values[f] = append(values[f], v)
			}
		}
		for f, figure := range row.figures() {
			*figure = figureOf(values[f], baseline[f])
		}
		if rows = append(rows, row); len(rows) == 1 {
			baseline = values
		}
	}
	return rows
}

// meanOf makes one scenario of all. A scenario that lacks a figure in any run is left
// out of that figure for every policy, so that the policies are compared on the same ones.
func meanOf(scenarios [][]sample) []sample {
	mean := make([]sample, len(scenarios[0]))
	var counted [figureCount]float64
	for _, scenario := range scenarios {
		for i, s := range scenario {
			mean[i].reduction = cmp.Or(mean[i].reduction, s.reduction)
			mean[i].completed += s.completed
			mean[i].failed += s.failed
			mean[i].unfinished = mean[i].unfinished || s.unfinished
			mean[i].restarted = mean[i].restarted || s.restarted
		}
		for f := range figureCount {
			if slices.ContainsFunc(scenario, func(s sample) bool { return math.IsNaN(s.figures[f]) }) {
				continue
			}
			counted[f]++
			for i, s := range scenario {
				mean[i].figures[f] += s.figures[f]
			}
		}
	}
	for i := range mean {
		for f := range figureCount {
			mean[i].figures[f] /= counted[f] // NaN if no scenario has it
		}
	}
	return mean
}

// WriteCSV writes the rows, and then the overall ones. What a row lacks is empty.
func (r *Result) WriteCSV(w io.Writer) error {
	heading := []string{"scenario", "policy", "baseline", "seeds", "completed", "failed", "duration_at_least"}
	for _, name := range figureColumns {
		heading = append(heading, name, name+"_pairs", name+"_difference", name+"_low", name+"_high")
	}
	number := func(v float64, known bool) string {
		if !known {
			return ""
		}
		return plain.Number(v)
	}
	detailAt := slices.Index(heading, figureColumns[useful]) // released columns keep their places
	table := [][]string{slices.Insert(heading, detailAt, "detail")}
	for _, row := range slices.Concat(r.Rows, r.Overall) {
		cells := []string{
			plain.Cell(row.Scenario), plain.Cell(row.Policy), plain.Cell(r.Policies[0]), strconv.Itoa(r.Seeds),
			strconv.Itoa(row.Completed), strconv.Itoa(row.Failed), strconv.FormatBool(row.DurationAtLeast),
		}
		for _, f := range row.figures() {
			cells = append(cells, number(f.Mean, f.Seeds > 0), strconv.Itoa(f.Pairs),
				number(f.Difference, f.Pairs > 0), number(f.Low, f.Pairs > 1), number(f.High, f.Pairs > 1))
		}
		table = append(table, slices.Insert(cells, detailAt, string(row.Detail)))
	}
	return csv.NewWriter(w).WriteAll(table)
}
