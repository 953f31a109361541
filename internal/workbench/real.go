package workbench

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/analysis/history"
	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/importer"
	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/importer/jmlog"
	"github.com/ckptsim/ckptsim/internal/input/observed"
	"github.com/ckptsim/ckptsim/internal/render/report"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// These read what a real job did: from a dump, from replies of Flink's REST API, or from a JobManager's log.

// A link has room for so many jobs, each with so many checkpoints and restarts.
const mostJobs, mostCheckpoints, mostRestarts = 20, 1000, 100

// isLog tells a log from a config file, which is plain text too.
func isLog(ctx context.Context, name string, data []byte) bool {
	if strings.Contains(name, ".log.") && !strings.Contains(name, ".json") || strings.HasSuffix(name, ".log") {
		return true // so that the reader says what it lacks
	}
	var probe jmlog.Reader
	return jmlog.IsLog(data[:min(len(data), jmlog.HeadSize)]) && probe.Read(ctx, name, bytes.NewReader(data)) == nil && len(probe.Histories()) > 0
}

// readRealJobs imports a scenario from the replies, unless the files have one. What has no job's graph is kept as a history.
func (b *Bench) readRealJobs(ctx context.Context, d *dropped, job string) error {
	d.Notes = append(d.Notes, d.logs.Notes...)
	var jobs []*observed.History
	if len(d.replies) == 0 {
		jobs = d.logs.Histories()
	} else {
		var notImported error
		if d.Draft == nil {
			if notImported = b.importJob(ctx, d, job); notImported == nil || errors.Is(notImported, dump.ErrWhichJob) {
				return notImported
			}
			d.Notes = append(d.Notes, "There is nothing to simulate: "+notImported.Error()+".")
		}
		replied, notes, err := dump.ReadHistories(ctx, d.replies...)
		if err = cmp.Or(notImported, err); len(replied) == 0 && err != nil {
			return err
		}
		jobs, d.Notes = observed.Join(slices.Concat(replied, d.logs.Histories())...), append(d.Notes, notes...)
	}
	if len(jobs) == 0 && d.Draft == nil && d.Lab == nil && d.Overrides == nil {
		return errors.New(strings.Join(append(d.Notes, "No job was found. Drop a JobManager's log at level INFO, or a dump."), "\n"))
	}
	if len(jobs) > mostJobs {
		d.Notes = append(d.Notes, fmt.Sprintf("These are the %d most urgent of %s jobs; `ckptsim history` lists them all.", mostJobs, units.Count(int64(len(jobs)))))
	}
	for _, j := range history.Of(jobs, verdict.Goals{}).Jobs[:min(len(jobs), mostJobs)] {
		j.History.Thin(mostCheckpoints, mostRestarts)
		d.Jobs = append(d.Jobs, j.History)
	}
	return nil
}

func (b *Bench) importJob(ctx context.Context, d *dropped, job string) error {
	read, err := dump.ReadFiles(ctx, job, d.replies...)
	if err != nil {
		return err
	}
	d.Notes = append(d.Notes, read.AddLog(d.logs.Histories())...)
	progress := func(share float64) { b.tell(fmt.Sprintf("fitting a scenario, %.0f%%", 100*share)) }
	imported, err := importer.Options{Detail: b.Detail, Progress: progress}.Import(ctx, read)
	if err != nil {
		return fmt.Errorf("%s: %w", dump.Names(d.replies), err)
	}
	stem := strings.TrimSuffix(d.replies[0].Name, ".gz")
	d.Draft = &draft{Name: strings.TrimSuffix(stem, path.Ext(stem)) + ".yaml", Text: string(imported.Scenario)}
	d.Notes = slices.Concat(d.Notes, imported.Notes, imported.Warnings)
	return nil
}

// withHistory writes a real job's history into a scenario. It adds to one that is there, if both are of one job.
func (b *Bench) withHistory(l loaded, h *observed.History) (draft, error) {
	if !h.Valid() {
		return draft{}, errMalformed
	}
	h.Tidy()
	if own := l.chosen.Observed; own != nil {
		if h.ID = "logged"; len(observed.Join(h, own)) > 1 {
			return draft{}, errors.New("the scenario has the history of another job, or of another time; delete its field `observed` to replace that")
		}
	}
	if h.YAML() == "" {
		return draft{}, errors.New("that job has no checkpoint and no restart to compare")
	}
	file, err := parseFile(l.source.File)
	if err != nil {
		return draft{}, err
	}
	d := l.draft()
	d.Text = file.withField("observed", h.YAML())
	_, err = b.load(d)
	return d, err
}

// realJob shows the history in a scenario, beside its simulation and its forecast.
func (b *Bench) realJob(ctx context.Context, d draft) ([]byte, error) {
	l, err := b.load(d)
	if err == nil {
		err = affordable(l.chosen)
	}
	if err != nil {
		return nil, err
	}
	if !l.hasRealJob() {
		return nil, errors.New("this scenario has no real job's history; drop a dump, or a JobManager's log")
	}
	v := &verdict.Verdict{}
	if l.chosen.Job.Grows() {
		if v.Run, err = verdict.NewCase(l.source, l.chosen, verdict.Goals{}).Measure(ctx, nil, b.runOptions().Model(l.chosen.Job, 0, 1), verdict.ToTheEnd); err != nil {
			return nil, err
		}
	}
	return report.RealJobHTML(l.scenario.Name, l.chosen, v)
}

type historyRequest struct {
	Jobs []*observed.History `json:"jobs"`
}

func histories(_ context.Context, r historyRequest) ([]byte, error) {
	if len(r.Jobs) > mostJobs {
		return nil, errMalformed
	}
	for _, h := range r.Jobs {
		if h == nil || !h.Valid() { // anybody can write a link
			return nil, errMalformed
		}
		h.Tidy()
	}
	return report.HistoriesHTML(r.Jobs)
}
