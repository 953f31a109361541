package runs

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"github.com/ckptsim/ckptsim/internal/experiment/expected"
	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/host/version"
	"github.com/ckptsim/ckptsim/internal/input/fitted"
	"github.com/ckptsim/ckptsim/model"
)

// Header opens the JSON of a result.
type Header struct {
	Format   int    `json:"format"`
	Version  string `json:"version"`
	Scenario string `json:"scenario"`
	Seed     uint64 `json:"seed"`
	// Fit is nil unless the scenario was imported.
	Fit *fitted.Summary `json:"fit,omitempty"`
}

// NewHeader returns the header of this release.
func NewHeader(scenario string, seed uint64) Header {
	return Header{Format: 1, Version: version.Number, Scenario: scenario, Seed: seed}
}

// With adds how well an imported scenario fits.
func (h Header) With(fit *fitted.Fit) Header {
	h.Fit = fit.Summary()
	return h
}

// WriteJSON writes the result of a scenario's runs. It encodes one checkpoint at
// a time, each on a line, because the text is several times the size of the result.
func WriteJSON(w io.Writer, scenario string, all []Run) error {
	// The outer field hides the result's own.
	type withoutCheckpoints struct {
		Run
		Checkpoints struct{} `json:"checkpoints,omitzero"`
	}
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	return writeObject(w, "", NewHeader(scenario, all[0].Job.Seed).With(all[0].Origin.Fit), "runs", len(all), func(i int) error {
		run := all[i]
		return writeObject(w, "    ", withoutCheckpoints{Run: run}, "checkpoints", len(run.Checkpoints), func(j int) error {
			line.Reset()
			if err := encoder.Encode(&run.Checkpoints[j]); err != nil {
				return err
			}
			_, err := w.Write(bytes.TrimSpace(line.Bytes()))
			return err
		})
	})
}

// writeObject writes head's fields and then one more, an array of n items. An
// object with no indent is the whole document.
func writeObject[T any](w io.Writer, indent string, head T, key string, n int, item func(int) error) error {
	text, err := json.MarshalIndent(head, indent, "  ")
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "%s,\n%s  %q: [", bytes.TrimSuffix(text, []byte("\n"+indent+"}")), indent, key)
	comma := ""
	for i := range n {
		fmt.Fprintf(w, "%s\n%s    ", comma, indent)
		if err := item(i); err != nil {
			return err
		}
		comma = ","
	}
	end := fmt.Sprintf("\n%s  ]\n%s}", indent, indent)
	if indent == "" {
		end += "\n"
	}
	_, err = io.WriteString(w, end)
	return err
}

// ComparisonJSON is what `compare --format json` prints.
type ComparisonJSON struct {
	Header
	Seeds    int           `json:"seeds"`
	Variants []VariantJSON `json:"variants"`
}

// VariantJSON is one variant's figures by metric; one that no seed has is null.
type VariantJSON struct {
	Variant      string                   `json:"variant"`
	Policy       string                   `json:"policy"`
	Detail       model.Detail             `json:"detail"`
	Doubts       []string                 `json:"doubts,omitempty"` // of its reduced runs
	Expected     *expected.Expected       `json:"expected,omitempty"`
	FailureAdded bool                     `json:"failure_added"`
	Figures      map[string]*summary.Band `json:"figures"`
	// RecoveryParts add up to the figure recovery_ms, which is a lower bound if RecoveryAtLeast.
	RecoveryParts   map[string]*summary.Band `json:"recovery_parts"`
	RecoveryAtLeast bool                     `json:"recovery_at_least"`
	GivesUp         bool                     `json:"gives_up"`
}

// JSON returns the comparison in the shape of its JSON.
func (c *Comparison) JSON() ComparisonJSON {
	out := ComparisonJSON{Header: NewHeader(c.Scenario.Name, c.Runs[0].Job.Seed).With(c.Runs[0].Origin.Fit), Seeds: len(c.Seeds[0])}
	for i, run := range c.Runs {
		v := VariantJSON{Variant: run.Variant, Policy: run.Policy, Detail: run.Detail, Expected: run.Expected}
		v.FailureAdded = c.Seeds[i].Any(summary.FailureAdded)
		var reductions []*model.Reduction
		for _, s := range c.Seeds[i] {
			reductions = append(reductions, s.Reduction)
		}
		v.Doubts = Doubts(reductions...)
		v.Figures = bands(c.Seeds[i], summary.Metrics)
		var parts []summary.Metric
		for _, part := range summary.Parts {
			parts = append(parts, part.Metric)
		}
		v.RecoveryParts, v.RecoveryAtLeast, v.GivesUp = bands(c.Seeds[i], parts), c.Seeds[i].Any(summary.Unrecovered), c.Seeds[i].Any(summary.GivesUp)
		out.Variants = append(out.Variants, v)
	}
	return out
}

func bands(seeds summary.Seeds, metrics []summary.Metric) map[string]*summary.Band {
	all := map[string]*summary.Band{}
	for _, m := range metrics {
		all[m.Name] = nil
		if band := seeds.Band(m); band.N > 0 {
			all[m.Name] = &band
		}
	}
	return all
}
