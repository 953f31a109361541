package hazard

import (
	"fmt"
	"slices"

	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// HeldBack lists the sources whose idle partitions keep an event-time window from ever firing.
func HeldBack(job model.Job) (sources []model.Vertex) {
	feedsWindow := map[string]bool{}
	for grew := true; grew; {
		grew = false
		for _, v := range job.Vertices {
			for _, in := range v.Inputs {
				if !feedsWindow[in.From] && (feedsWindow[v.Name] || firesOnWatermarks(v)) {
					feedsWindow[in.From], grew = true, true
				}
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(job.Vertices), func(v model.Vertex) bool {
		return v.IdleTimeout > 0 || !feedsWindow[v.Name] && !firesOnWatermarks(v) || len(v.IdleSubtasks()) == 0
	})
}

func firesOnWatermarks(v model.Vertex) bool { return v.Window != nil && v.Window.EventTime }

func idlePartitions(s Setup) []Hazard {
	sources := HeldBack(s.Job)
	if len(sources) == 0 {
		return nil
	}
	v := sources[0]
	why := "has a partition that gets no records"
	if !slices.ContainsFunc(v.Splits, func(s model.Split) bool { return s.Share == 0 }) {
		why = "has more subtasks than partitions"
	}
	return []Hazard{{
		ID: IDIdle, Key: "vertices." + v.Name + ".idle-timeout", Seen: v.Name, Harm: Unsafe, Bearing: Problem,
		claim: "event-time windows never fire",
		Why:   fmt.Sprintf("%s %s, which holds the watermark back", units.Quote(v.Name), why),
		Mend:  "give it an idle-timeout, as withIdleness or table.exec.source.idle-timeout does",
	}}
}
