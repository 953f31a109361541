package summary

import (
	"testing"
	"time"

	"github.com/ckptsim/ckptsim/model"
)

func checkpoint(id int64, trigger, took model.Millis, status model.Status, reason model.FailureReason) model.Checkpoint {
	return model.Checkpoint{ID: id, Type: model.TypeCheckpoint, Trigger: trigger, Duration: took, Status: status, FailureReason: reason}
}

func TestCountsCoverTheRunAndFiguresSkipTheWarmup(t *testing.T) {
	job := model.NewJob(40 * time.Second)
	savepoint := checkpoint(6, 25_000, 7000, model.Completed, "")
	savepoint.Type = model.TypeSavepoint
	result := &model.Result{Checkpoints: []model.Checkpoint{
		checkpoint(1, 1000, 5000, model.Failed, model.ReasonExpired),
		checkpoint(2, 9999, 4000, model.Completed, ""),
		checkpoint(3, 10_000, 30, model.Completed, ""),
		checkpoint(4, 15_000, 10, model.Completed, ""),
		checkpoint(5, 20_000, 20, model.Completed, ""),
		savepoint,
		checkpoint(7, 39_000, 1000, model.InProgress, model.ReasonRunEnded),
	}}
	s := Of(job, result)
	if s.Completed != 4 || s.Failed != 1 || s.Expired != 1 || s.InProgress != 1 || s.Unfinished != 5000 || s.Savepoint.Max != 7000 {
		t.Errorf("got %+v", s)
	}
	if want := (Spread[model.Millis]{N: 3, Min: 10, P50: 20, P90: 30, P99: 30, Max: 30}); s.Duration != want {
		t.Errorf("duration %+v, want %+v", s.Duration, want)
	}
	if c, _ := Typical(job, result); c.ID != 5 {
		t.Errorf("checkpoint %d is not the median", c.ID)
	}

	result.Checkpoints = result.Checkpoints[:2]
	if c, _ := Typical(job, result); c.ID != 1 {
		t.Errorf("checkpoint %d is not the longest", c.ID)
	}
	if v, ok := DurationP50.Of(Of(job, result)); ok {
		t.Errorf("a median of %v, with nothing to measure", v)
	}
}

func TestBandIsStudentsInterval(t *testing.T) {
	// The standard error is sqrt(2.5/5), and tables give t = 2.776445 for 4 degrees of freedom.
	if got, want := BandOf([]float64{11, 12, 13, 14, 15}), (Band{5, 13, 11.0368, 14.9632}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got, want := BandOf([]float64{1234567}), (Band{1, 1234567, 1234567, 1234567}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := BandOf([]float64{0, 10}); got.Low != 0 {
		t.Errorf("the band %+v goes under 0", got)
	}
}
