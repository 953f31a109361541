package tables

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/text/layout"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// Unfinished says why each checkpoint that did not complete ended, and whom it waited for.
func Unfinished(run runs.Run) *layout.Table {
	t := layout.New(layout.Right("ID"), layout.Left("Reason"), layout.Right("After"), layout.Right("Acknowledged"), layout.Left("Waiting for"))
	t.Title = "Checkpoints that did not complete"
	for _, c := range run.Checkpoints {
		if c.Status != model.Completed {
			t.Row(fmt.Sprint(c.ID), reason(c.FailureReason), units.Millis(c.Duration),
				fmt.Sprintf("%d/%d", len(c.Subtasks), len(c.Subtasks)+len(c.WaitingFor)), WaitingFor(c.WaitingFor))
		}
	}
	return t
}

func words[T ~string](name T) string { return strings.ReplaceAll(string(name), "-", " ") }

func reason(r model.FailureReason) string {
	if r == model.ReasonTooLarge {
		return "too large for the JobManager's memory"
	}
	return words(r)
}

// fate is a failure reason as the verb of a sentence about the checkpoint.
func fate(r model.FailureReason) string {
	switch r {
	case model.ReasonExpired:
		return "expired"
	case model.ReasonJobFailed:
		return "was lost with the job"
	case model.ReasonTriggerFailed:
		return "failed at its trigger"
	case model.ReasonRunEnded:
		return "was still in progress"
	default:
		return "was " + reason(r)
	}
}

// mostNamed bounds the subtasks, and the groups of them, that WaitingFor names.
const mostNamed = 3

// WaitingFor groups subtasks by vertex and phase: "count[0,1] in start delay".
func WaitingFor(waiting []model.Waiting) string {
	var groups [][]model.Waiting
	unnamed := 0
	for _, w := range waiting {
		i := slices.IndexFunc(groups, func(g []model.Waiting) bool { return g[0].Vertex == w.Vertex && g[0].Phase == w.Phase })
		switch {
		case i >= 0:
			groups[i] = append(groups[i], w)
		case len(groups) < mostNamed:
			groups = append(groups, []model.Waiting{w})
		default:
			unnamed++
		}
	}
	var parts []string
	for _, g := range groups {
		who := fmt.Sprintf("%d subtasks of %s", len(g), g[0].Vertex)
		if len(g) <= mostNamed {
			var indexes []string
			for _, w := range g {
				indexes = append(indexes, fmt.Sprint(w.Index))
			}
			who = fmt.Sprintf("%s[%s]", g[0].Vertex, strings.Join(indexes, ","))
		}
		parts = append(parts, who+" in "+words(g[0].Phase))
	}
	if unnamed > 0 {
		parts = append(parts, fmt.Sprintf("%d more", unnamed))
	}
	return strings.Join(parts, "; ")
}
