package workbench

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// An event is a failure or a stall. It happens to the job whatever its settings are, so it goes
// into every variant. Otherwise another variant would seem to have prevented it.

// eventControls are the controls that add or remove an event.
var eventControls = []string{"add-failure", "kill-taskmanager", "remove-failure", "add-stall", "remove-stall"}

// editEvents carries a move out on every variant.
func (b *Bench) editEvents(ctx context.Context, l loaded, m move) (draft, error) {
	if !l.scenario.HasVariants {
		d, err := b.applyEvent(ctx, l, whatIf, m, l.chosen.Job)
		if err == nil {
			l, err = b.load(d)
		}
		if err != nil || !l.scenario.HasVariants {
			return d, err
		}
	}
	// A refusal is first of all about the job that the user sees.
	overrides, err := m.eventOverrides(l.chosen.Job)
	if err == nil {
		_, err = l.alone().Load(overrides...)
	}
	if err != nil {
		return draft{}, withoutFlags(err, overrides)
	}
	d := l.draft()
	// The last one goes first: a variant may be an alias of an earlier one, whose anchor an edit drops.
	for _, v := range slices.Backward(l.scenario.Variants) {
		d.Variant = v.Name
		other, err := b.load(d)
		if err == nil {
			d, err = b.applyEvent(ctx, other, v.Name, m, l.chosen.Job)
		}
		if err != nil {
			return draft{}, fmt.Errorf("all variants get the same events, and %s cannot: %w", units.Quote(v.Name), err)
		}
	}
	d.Variant = l.chosen.Name
	return d, nil
}

// applyEvent lengthens a variant that would end before the event to the run of the chosen job.
func (b *Bench) applyEvent(ctx context.Context, l loaded, name string, m move, chosen model.Job) (draft, error) {
	job := l.chosen.Job
	overrides, err := m.eventOverrides(job)
	if errors.Is(err, errAfterTheEnd) && job.Duration < chosen.Duration {
		job.Duration = chosen.Duration
		overrides, err = m.eventOverrides(job)
		overrides = append(overrides, durationOverride(job.Duration))
	}
	if err != nil {
		return draft{}, err
	}
	return b.apply(ctx, l, name, overrides)
}

// eventOverrides name an event by its text, so that the same move made twice counts once.
func (m move) eventOverrides(job model.Job) ([]string, error) {
	switch m.Control {
	case "remove-failure":
		return failureOverrides(without(job.Failures, m.Value, failureText)), nil
	case "add-failure", "kill-taskmanager":
		f, err := m.failure(job)
		return failureOverrides(withOnce(job.Failures, f, failureText)), err
	}
	v, err := vertexNamed(job, m.Vertex)
	if m.Control == "remove-stall" {
		return stallOverrides(v, without(v.Stalls, m.Value, stallText)), err
	}
	at, atErr := momentOf(job, m.Value)
	length, lengthErr := units.ParseDuration(m.Length)
	return stallOverrides(v, withOnce(v.Stalls, model.Stall{At: at, For: length}, stallText)), errors.Join(err, atErr, lengthErr)
}

func (m move) failure(job model.Job) (f model.Failure, err error) {
	if f.At, err = momentOf(job, m.Value); err != nil || m.Control != "kill-taskmanager" {
		return f, err
	}
	number, err := units.ParseCount(m.TaskManager)
	if f.TaskManager = new(int(number)); err != nil || strings.TrimSpace(m.Length) == "" {
		return f, err
	}
	back, err := units.ParseDuration(m.Length)
	f.BackAfter = &back
	return f, err
}

var errAfterTheEnd = errors.New("choose an earlier moment, or simulate for longer")

func momentOf(job model.Job, text string) (time.Duration, error) {
	at, err := units.ParseDuration(text)
	if err == nil && at >= job.Duration {
		err = fmt.Errorf("the run ends at %s; %w", units.Duration(job.Duration), errAfterTheEnd)
	}
	return at, err
}

func without[T any](items []T, text string, textOf func(T) string) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return textOf(item) == text })
}

func withOnce[T any](items []T, added T, textOf func(T) string) []T {
	if slices.ContainsFunc(items, func(item T) bool { return textOf(item) == textOf(added) }) {
		return items
	}
	return append(slices.Clone(items), added)
}

// failureOverrides write the whole list again, so each failure must keep all its fields.
func failureOverrides(failures []model.Failure) []string {
	return []string{"failures=" + listOf(failures, func(f model.Failure) string {
		text := "{at: " + units.ExactDuration(f.At)
		if f.WorstMoment {
			text += ", worst-moment: true"
		}
		if f.Vertex != "" {
			text += fmt.Sprintf(", vertex: %s, subtask: %d", strconv.Quote(f.Vertex), f.Subtask)
		}
		if f.TaskManager != nil {
			text += fmt.Sprintf(", taskmanager: %d", *f.TaskManager)
		}
		if f.SilentFor > 0 {
			text += ", silent-for: " + units.ExactDuration(f.SilentFor)
		}
		if f.BackAfter != nil {
			text += ", back-after: " + units.ExactDuration(*f.BackAfter)
		}
		return text + "}"
	})}
}

func stallOverrides(v model.Vertex, stalls []model.Stall) []string {
	return []string{pathOf(v) + "stalls=" + listOf(stalls, func(s model.Stall) string {
		text := fmt.Sprintf("{at: %s, for: %s", units.ExactDuration(s.At), units.ExactDuration(s.For))
		if s.Every > 0 {
			text += ", every: " + units.ExactDuration(s.Every)
		}
		if s.Subtask != nil {
			text += fmt.Sprintf(", subtask: %d", *s.Subtask)
		}
		return text + "}"
	})}
}

// failureText is a failure's line in the page's list. Its times are exact, so two failures never read alike.
func failureText(f model.Failure) string {
	when := " at " + units.ExactDuration(f.At)
	if f.WorstMoment {
		when = " at the worst moment after " + units.ExactDuration(f.At)
	}
	if f.BackAfter != nil {
		when += ", replaced after " + units.ExactDuration(*f.BackAfter)
	}
	switch {
	case f.TaskManager != nil && f.SilentFor > 0:
		return fmt.Sprintf("TaskManager %d falls silent for %s%s", *f.TaskManager, units.ExactDuration(f.SilentFor), when)
	case f.TaskManager != nil:
		return fmt.Sprintf("TaskManager %d is killed%s", *f.TaskManager, when)
	case f.Vertex != "":
		return fmt.Sprintf("%s[%d] fails%s", f.Vertex, f.Subtask, when)
	}
	return "The job fails" + when
}

// stallText follows the name of its vertex in that list.
func stallText(s model.Stall) string {
	text := fmt.Sprintf("at %s for %s", units.ExactDuration(s.At), units.ExactDuration(s.For))
	if s.Every > 0 {
		text += ", every " + units.ExactDuration(s.Every)
	}
	if s.Subtask != nil {
		text += fmt.Sprintf(", subtask %d", *s.Subtask)
	}
	return text
}
