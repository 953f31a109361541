package evaluate

import (
	"cmp"
	"math"
	"slices"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// Result is what an evaluation measured.
type Result struct {
	Policies []string `json:"policies"` // their labels; the first is the baseline
	Seeds    int      `json:"seeds"`
	// Vary are the axes of [LoadVaried]. Its points are in order, with the last key changing fastest.
	Vary []Axis `json:"vary,omitempty"`
	// Rows are by scenario, then by point, and then by policy.
	Rows []Row `json:"rows"`
	// Overall has a row for each point and policy, with no scenario. Each figure is the mean over the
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
	// Point has the values of the varied keys, as "KEY=VALUE, KEY=VALUE".
	Point string `json:"point,omitempty"`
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
	// Throughput is how many of the sources' records the job works through in a second.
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
	// Ratio is the zero Ratio for the baseline itself, and where the baseline's figure is 0.
	Ratio Ratio `json:"ratio,omitzero"`
}

// Ratio is a figure's mean over the baseline's mean, under the seeds in which both have it.
type Ratio struct {
	Pairs int     `json:"pairs"`
	Value float64 `json:"value"`
	// Low and High are its 95% confidence interval, by the delta method. It takes two pairs.
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// ratioOf takes paired values. It is a ratio of means, since a single seed's baseline may be 0.
func ratioOf(values, baseline []float64) Ratio {
	var sum, baselineSum float64
	for i := range values {
		sum, baselineSum = sum+values[i], baselineSum+baseline[i]
	}
	if baselineSum == 0 {
		return Ratio{}
	}
	// Each pair gives the ratio, moved by how far that pair is from it. The mean of these is the ratio again.
	ratio, baselineMean := sum/baselineSum, baselineSum/float64(len(values))
	moved := make([]float64, len(values))
	for i := range values {
		moved[i] = units.Round(ratio+(values[i]-float64(ratio*baseline[i]))/baselineMean, 12)
	}
	band := summary.BandOf(moved)
	return Ratio{Pairs: band.N, Value: units.Round(ratio, 6), Low: units.Round(band.Low, 6), High: units.Round(band.High, 6)}
}

// figureOf takes a value for each seed. The baseline is nil for the baseline itself.
func figureOf(values, baseline []float64) Figure {
	var differences, pairedValues, pairedBaseline []float64
	for seed := range baseline {
		if difference := values[seed] - baseline[seed]; !math.IsNaN(difference) {
			differences = append(differences, difference)
			pairedValues, pairedBaseline = append(pairedValues, values[seed]), append(pairedBaseline, baseline[seed])
		}
	}
	own := summary.SignedBandOf(slices.DeleteFunc(slices.Clone(values), math.IsNaN))
	paired := summary.SignedBandOf(differences)
	return Figure{
		Seeds: own.N, Mean: own.Mean, Pairs: paired.N, Difference: paired.Mean, Low: paired.Low, High: paired.High,
		Ratio: ratioOf(pairedValues, pairedBaseline),
	}
}

// result takes the samples by scenario, then point, then policy, then seed.
func (e *Evaluation) result(samples []sample, seeds int) *Result {
	var reductions []*model.Reduction
	for _, s := range samples {
		reductions = append(reductions, s.reduction)
	}
	r := &Result{Policies: e.policies, Seeds: seeds, Reduced: runs.ReductionNote(reductions...)}
	for _, axis := range e.grid {
		r.Vary = append(r.Vary, Axis(axis))
	}
	points := make([][][]sample, e.grid.Points()) // each has the samples of each scenario
	for i, group := range slices.Collect(slices.Chunk(samples, len(e.policies)*seeds)) {
		scenario, point := i/len(points), i%len(points)
		r.Rows, points[point] = append(r.Rows, e.rows(e.scenarios[scenario], point, group)...), append(points[point], group)
	}
	for point, scenarios := range points {
		r.Overall = append(r.Overall, e.rows("", point, meanOf(scenarios))...)
	}
	return r
}

// rows takes one scenario's samples at one point, by policy and then by seed.
func (e *Evaluation) rows(scenario string, point int, samples []sample) (rows []Row) {
	var baseline [figureCount][]float64
	for ofPolicy := range slices.Chunk(samples, len(samples)/len(e.policies)) {
		row := Row{Scenario: scenario, Point: e.point(point), Policy: e.policies[len(rows)], Detail: model.Full}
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
