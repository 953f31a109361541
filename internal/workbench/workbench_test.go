package workbench

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/lab"
	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/scenarios"
)

func builtin(name string) draft {
	data, _ := scenarios.Builtin(name)
	return draft{Name: name, Text: string(data)}
}

// replaced is a draft with parts of its text replaced, as by [strings.NewReplacer].
func (d draft) replaced(oldNew ...string) draft {
	d.Text = strings.NewReplacer(oldNew...).Replace(d.Text)
	return d
}

// post sends bytes as they are, and anything else as JSON.
func post[R any](ctx context.Context, h http.Handler, endpoint string, request R) *httptest.ResponseRecorder {
	body, isBytes := any(request).([]byte)
	if !isBytes {
		body, _ = json.Marshal(request)
	}
	reply := httptest.NewRecorder()
	h.ServeHTTP(reply, httptest.NewRequestWithContext(ctx, http.MethodPost, "/api/"+endpoint, bytes.NewReader(body)))
	return reply
}

func askText[R any](t testing.TB, endpoint string, request R) string {
	t.Helper()
	reply := post(t.Context(), newHandler(&Bench{}), endpoint, request)
	text, failed := resultOf(reply)
	if failed {
		t.Fatalf("%s failed: %s", endpoint, text)
	}
	return text
}

var progressLines = regexp.MustCompile("^(" + progressMark + ".*\n)*")

func resultOf(reply *httptest.ResponseRecorder) (text string, failed bool) {
	return strings.CutPrefix(progressLines.ReplaceAllString(reply.Body.String(), ""), failureMark)
}

func ask[T, R any](t testing.TB, endpoint string, request R) (answer T) {
	t.Helper()
	if err := json.Unmarshal([]byte(askText(t, endpoint, request)), &answer); err != nil {
		t.Fatal(err)
	}
	return answer
}

// wantFailure returns the first problem that has a text in it.
func wantFailure(t *testing.T, reply *httptest.ResponseRecorder, status int, want string) lineProblem {
	t.Helper()
	var f failure
	text, failed := resultOf(reply)
	_ = json.Unmarshal([]byte(text), &f)
	i := slices.IndexFunc(f.Problems, func(p lineProblem) bool { return strings.Contains(p.Text, want) })
	if i < 0 || reply.Code != status || !failed {
		t.Fatalf("got status %d and %.400s; want %d and a problem with %q", reply.Code, reply.Body, status, want)
	}
	return f.Problems[i]
}

func wantAll(t *testing.T, got string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(got, text) {
			t.Errorf("%q is not in:\n%.2000s", text, got)
		}
	}
}

func TestARunThatHasNotSettledIsShownAtOnceAndThenGoesOn(t *testing.T) {
	text, err := os.ReadFile("../analysis/testdata/still-filling.yaml")
	if err != nil {
		t.Fatal(err)
	}
	d := draft{Text: string(text)}
	if o := ask[outcome](t, "figures", d); !o.Provisional || o.Verdict != verdict.Problems {
		t.Errorf("%+v", o)
	}
	o := ask[outcome](t, "settled", d)
	if wantAll(t, o.Headline+strings.Join(o.Reasons, " "), "falls ever further behind", "had not settled"); o.Provisional {
		t.Errorf("%+v", o)
	}
}

func TestTheSlowestCheckpointCanBeInTheWarmUp(t *testing.T) {
	text, err := os.ReadFile("../analysis/testdata/warm-up.yaml")
	if err != nil {
		t.Fatal(err)
	}
	d := draft{Text: string(text)}
	if o := ask[outcome](t, "figures", d); *o.Figures[1].Value < 16_000 || !strings.Contains(o.Headline, "one in ten 16") {
		t.Errorf("%+v", o)
	}
	if advice := askText(t, "advice", viewRequest{Draft: d}); strings.Contains(advice, "nothing to fix") {
		t.Error(advice)
	}
}

func TestTheFirstViewSaysWhyItIsSlow(t *testing.T) {
	o := ask[outcome](t, "figures", builtin("slow-keyed"))
	wantAll(t, o.Headline+o.Reasons[0], "Checkpoints take about "+o.Figures[0].Text, "waited", "behind")
	if o.Bottleneck != "count-per-key[1]" || o.Loads["datagen"].Backpressured < 0.5 {
		t.Errorf("the bottleneck is %q, and the loads are %v", o.Bottleneck, o.Loads)
	}
}

func TestNoSubtaskSetsThePaceOfAJobWithTimeToSpare(t *testing.T) {
	if got := ask[outcome](t, "figures", builtin("healthy")).Bottleneck; got != "" {
		t.Errorf("the bottleneck is %s", got)
	}
}

func TestAnErrorHasItsLine(t *testing.T) {
	d := builtin("slow-keyed").replaced("cost: 250us", "cost: fast")
	p := wantFailure(t, post(t.Context(), newHandler(&Bench{}), "form", d), http.StatusOK, "fast")
	if line := strings.Split(d.Text, "\n")[max(1, p.Line)-1]; !strings.Contains(line, "cost: fast") {
		t.Errorf("the error is at line %d, %q", p.Line, line)
	}
}

func TestASectionComparesBeforeAndNow(t *testing.T) {
	before := builtin("slow-keyed").replaced("60s", "12s")
	now := before
	now.Variant = "unaligned"
	for name := range sections {
		html := askText(t, "section", viewRequest{Draft: now, Before: &before, Section: name})
		if wantAll(t, html, "before", "now"); strings.Contains(html, "<html") {
			t.Errorf("the section %s is a whole page", name)
		}
	}
}

func TestTheViewsShowTheCheckpointThatAStallHits(t *testing.T) {
	before := moved(t, builtin("slow-keyed"), move{Control: "duration", Value: "3min"})
	now := moved(t, before, move{Control: "add-stall", Vertex: "count-per-key", Value: "100s", Length: "5s"})
	o := ask[outcome](t, "figures", now)
	took := " took " + o.Figures[1].Text // the slowest
	wantAll(t, strings.Join(o.Reasons, " "), took)
	wantAll(t, askText(t, "section", viewRequest{Draft: now, Before: &before, Section: "why"}), took)
}

func TestTheSlowestCheckpointIsTheHeadlinesEvenIfItFailed(t *testing.T) {
	o := ask[outcome](t, "settled", moved(t, builtin("slow-keyed"), move{Control: "kill-taskmanager", TaskManager: "0", Value: "30s", Length: "10s"}))
	took, failed := strings.CutPrefix(o.Figures[1].Text, "≥ ")
	if wantAll(t, o.Headline, "the slowest "+took); !failed {
		t.Errorf("the slowest took %s, as if it had completed", took)
	}
}

func figureNamed(t *testing.T, d draft, name string) figure {
	t.Helper()
	figures := ask[outcome](t, "figures", d).Figures
	return figures[slices.IndexFunc(figures, func(f figure) bool { return f.Name == name })]
}

func TestTheTimeToRecoverIsFromEndToEnd(t *testing.T) {
	d := builtin("slow-keyed")
	aligned := figureNamed(t, d, "Time to recover")
	d.Variant = "unaligned"
	unaligned := figureNamed(t, d, "Time to recover")
	// An unaligned checkpoint has in-flight data to process, but that much less work to redo.
	if *unaligned.Value > *aligned.Value*1.03 || *unaligned.Value < 5000 {
		t.Errorf("unaligned recovers in %s, and aligned in %s", unaligned.Text, aligned.Text)
	}
	wantAll(t, unaligned.Note, "added at the worst moment", "in-flight data", "redone work")
}

func TestUsefulWorkIsShownOnceAJobRestarts(t *testing.T) {
	d := builtin("slow-keyed")
	before := figureNamed(t, d, "Useful work")
	after := figureNamed(t, moved(t, d, move{Control: "add-failure", Value: "30s"}), "Useful work")
	if !before.Needless || after.Needless || *after.Value >= *before.Value {
		t.Errorf("it is %+v, and with a failure %+v", before, after)
	}
}

func TestAnOutcomeWarnsOfItsOwnVariantOnly(t *testing.T) {
	d := builtin("slow-keyed").replaced("cost:", "label: IcebergStreamWriter\n  cost:")
	if warnings := ask[outcome](t, "figures", d).Warnings; len(warnings) > 0 {
		t.Errorf("aligned checkpoints have the warnings %v", warnings)
	}
	d.Variant = "unaligned"
	wantAll(t, askText(t, "figures", d), "can lose data")
}

func TestRecordsThatAreReadTwiceAreNoGain(t *testing.T) {
	if f := figureNamed(t, builtin("restart-loop"), "Throughput"); f.Better != neither || !strings.Contains(f.Note, "twice") {
		t.Errorf("%+v", f)
	}
}

func TestLessThroughputIsNoLossForAJobThatKeepsUp(t *testing.T) {
	if !figureNamed(t, builtin("catch-up"), "Throughput").Enough || figureNamed(t, builtin("slow-keyed"), "Throughput").Enough {
		t.Error("it is enough for a job that has caught up, and never for one that reads all it can")
	}
}

func TestALongIntervalGetsALongerRun(t *testing.T) {
	d := ask[draft](t, "edit", editRequest{Draft: builtin("slow-keyed"), Overrides: []string{"execution.checkpointing.interval=20min"}})
	wantAll(t, d.Text, "duration: 80min")
	wantAll(t, ask[outcome](t, "figures", d).Headline, "Checkpoints take about")
	if got := ask[form](t, "form", moved(t, d, move{Control: "duration", Value: "1min"})).Dials["duration"].Text; got != "1min" {
		t.Errorf("the user's own duration became %s", got)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const html = `<img src=x id=injected>`
	d := builtin("slow-keyed").replaced("60s", "12s", "name: slow-keyed", "name: "+html, "  aligned: {}", "  "+html+": {}", "cost:", "label: "+html+"\n  cost:")
	d.Name = html
	replies := []string{askText(t, "advice", viewRequest{Draft: d, Goal: "1h"})}
	for name := range sections {
		replies = append(replies, askText(t, "section", viewRequest{Draft: d, Section: name}))
	}
	replies = append(replies, ask[labReply](t, "lab", labRequest{Name: lab.Names()[0], Seed: "1", Answers: answersTo(t, lab.Names()[0], html)}).HTML)
	if all := strings.Join(replies, ""); strings.Contains(all, html) || !strings.Contains(all, "&lt;img src=x id=injected&gt;") {
		t.Error("the text should be there, and only escaped")
	}
}

func answersTo(t *testing.T, name, typed string) map[string]string {
	l, ok := lab.Builtin(name)
	if !ok {
		t.Fatalf("there is no lab %s", name)
	}
	answers := map[string]string{}
	for _, q := range l.Questions {
		answers[q.ID] = typed
	}
	return answers
}

func TestALabKeepsItsJobBackUntilAllIsAnswered(t *testing.T) {
	for _, name := range lab.Names() {
		if posed := ask[labReply](t, "lab", labRequest{Name: name, Seed: "7"}); posed.Draft != nil || !strings.Contains(posed.HTML, "Mark my answers") {
			t.Errorf("%s, unanswered, gives the draft %v and:\n%s", name, posed.Draft, posed.HTML)
		}
	}
}

func TestALabsJobHasTheStudentsSetting(t *testing.T) {
	const text = `
name: mine
title: Mine
story: A job.
scenario: |
  duration: 10s
  config: {execution.checkpointing.interval: 2s}
  vertices:
  - {name: source, rate: 100}
questions:
- id: interval
  ask: Pick an interval.
  unit: s
  range: {from: 1, to: 5, step: 1}
  set: {execution.checkpointing.interval: "${round(answer)}s"}
  goals:
  - {goal: It is long., met: answer > 2, missed: It is short.}
`
	marked := ask[labReply](t, "lab", labRequest{Name: "mine.yaml", Text: text, Seed: "1", Answers: map[string]string{"interval": "3 s"}})
	wantAll(t, marked.HTML, "1 of 1 right")
	if got := ask[form](t, "form", marked.Draft).Dials["interval"].Text; got != "3s" {
		t.Errorf("the student's job has the interval %s", got)
	}
}

func TestAWideJobIsReducedAndSaysSo(t *testing.T) {
	d := builtin("wide").replaced("parallelism: 12", "parallelism: 1000")
	reply := post(t.Context(), newHandler(&Bench{Detail: model.Auto}), "figures", d)
	wantAll(t, reply.Body.String(), "subtasks stood for the job's 2,000", `"headline":"`)
}

func TestAdviceTellsItsProgress(t *testing.T) {
	reply := post(t.Context(), newHandler(&Bench{}), "advice", viewRequest{Draft: builtin("restart-loop")})
	if told := progressLines.FindString(reply.Body.String()); strings.Count(told, "runs so far") < 2 {
		t.Errorf("it told %q", told)
	}
}

// The report's own test compares its sections with each other.
func TestTheHeadlineTheFiguresAndTheViewsAgree(t *testing.T) {
	explained := regexp.MustCompile(`^Checkpoint (\d+) `)
	for _, name := range []string{"slow-keyed", "catch-up", "gc-pause", "batching-sink", "restart-loop", "savepoints", "wide"} {
		d := builtin(name)
		o := ask[outcome](t, "settled", d)
		if about, ok := strings.CutPrefix(o.Headline, "Checkpoints take about "); ok && o.Scope == "" && !strings.HasPrefix(about, o.Figures[0].Text) {
			t.Errorf("%s: the headline is %q, and the median %s", name, o.Headline, o.Figures[0].Text)
		}
		tables := strings.ReplaceAll(askText(t, "section", viewRequest{Draft: d, Section: "tables"}), "\u00a0", " ")
		for _, f := range o.Figures {
			if f.Value != nil && !f.Needless && f.Name != "Slowest checkpoint" && !strings.Contains(tables, ">"+f.Text) {
				t.Errorf("%s: the tables lack %s, %s", name, f.Name, f.Text)
			}
		}
		i := slices.IndexFunc(o.Reasons, explained.MatchString)
		wantAll(t, askText(t, "section", viewRequest{Draft: d, Section: "replay"}), `value="`+explained.FindStringSubmatch(o.Reasons[i])[1]+`" selected`)
	}
}
