package report

import (
	"fmt"

	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// Where a figure of the conclusion or the price need not be that of another section, a line says why.

const priceNote = "“Duration, longest of all” counts the warm-up, savepoints, and checkpoints that did not complete. " +
	"“Recovery, longest” is the longest of the scenario's own failures and of some tries at which a task fails; the comparison has only one of them."

// differences are those that hold beside any comparison.
func (c *Conclusion) differences() (all []string) {
	if c.Advice != nil {
		all = []string{priceNote}
	}
	own := c.Written()
	if longest := c.longestRun(); longest.Duration() > own.Duration {
		all = append(all, fmt.Sprintf("The replay, the tables and the plots are of the scenario's own %s. The figures here are of runs that went on until they had settled, for up to %s.",
			units.Duration(own.Duration), units.Millis(longest)))
	}
	if own.MeanTimeBetweenFailures > 0 {
		all = append(all, "The replay, the tables and the plots include the scenario's random failures. The figures here are of runs without them, whose cost a forecast adds.")
	}
	return all
}

// longestRun is among those of the verdict and of the price.
func (c *Conclusion) longestRun() model.Millis {
	longest := c.Simulated
	if c.Advice != nil {
		for _, answer := range c.Advice.Shown() {
			longest = max(longest, answer.Figures.Simulated)
		}
	}
	return longest
}

// differences are those between the conclusion and this page's comparison.
func (r *report) differences() (all []string) {
	c, i := r.Conclusion, r.subject()
	if i < 0 {
		return []string{"The sections below are of other variants than the conclusion."}
	}
	own := r.panels[i]
	if c.Why != nil && c.Why.OtherRun {
		all = append(all, "The checkpoint that is explained above is of another run than the replay's. --seed and --set duration= choose the run.")
	}
	if seeds := len(r.Comparison.Seeds[i]); seeds > 1 {
		all = append(all, fmt.Sprintf("The figures here are of seed %d, and those of the comparison are means over %d seeds.", own.Job.Seed, seeds))
	}
	if c.Advice != nil && c.Advice.Detail != own.Detail {
		all = append(all, fmt.Sprintf("The answers' runs were %s, and those of the sections below %s.", c.Advice.Detail, own.Detail))
	}
	return all
}
