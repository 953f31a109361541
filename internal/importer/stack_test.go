package importer_test

import (
	"bytes"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/ckptsim/ckptsim/internal/dev/effort"
	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/importer"
	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/importer/dumptest"
	"github.com/ckptsim/ckptsim/internal/input/fitted"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/model"
)

// The true values here are what was sent to Kafka, and what Nexmark generates.

func TestKafkaAsItsConnectorReportsIt(t *testing.T) {
	effort.Slow(t)
	for job, want := range map[string]struct {
		rate       model.Rate
		partitions int
	}{"kafka-totals": {1200, 6}, "spare-reader": {1200, 2}, "falling-behind": {1680, 4}, "exactly-once": {1000, 2}} {
		for _, withSplitWatermarks := range []bool{true, false} { // as before Flink 2.1
			now, earlier := dumptest.Field(t, "kafka/"+job, "aligned")
			data := now.JSON(earlier)
			if !withSplitWatermarks {
				data = bytes.ReplaceAll(data, []byte(".split."), []byte(".other."))
			}
			v := jobOf(t, importData(t, data)).Vertices
			expectNear(t, job+": the rate", v[0].Rate[0].Rate, want.rate, map[bool]float64{true: 0.03, false: 0.1}[withSplitWatermarks])
			expect(t, job+": its partitions", len(v[0].Splits) == want.partitions)
			expect(t, job+": transactions only where it has them", (v[1].Guarantee == "exactly-once") == (job == "exactly-once"))
			if job == "spare-reader" {
				expectNear(t, "the backlog of two readers out of three", v[0].Backlog, 123_000, 0.01)
			}
		}
	}
}

func importSample(t *testing.T, name string) *importer.Imported {
	t.Helper()
	return importData(t, must(os.ReadFile("testdata/"+name+".json.gz"))(t))
}

func TestNexmark(t *testing.T) {
	effort.Slow(t)
	filling := importSample(t, "nexmark-q4-aligned")
	job := jobOf(t, filling)
	expect(t, "a fit to checkpoints of 11, 26 and 62 s:\n"+filling.Report(), filling.Fit.Quality() == fitted.Fits)
	expectNear(t, "auctions to bids", *job.Vertices[1].Inputs[0].Selectivity, 3.0/46, 0.02)

	healthy := importSample(t, "nexmark-q4-healthy")
	expectReport(t, healthy, "scenario fits")
	expectNear(t, "the generator's rate", jobOf(t, healthy).Vertices[0].Rate[0].Rate, 400, 0.01)
	expectLine(t, healthy, "state.backend.type: rocksdb")
	join := jobOf(t, healthy).Vertices[1]
	expect(t, "RocksDB's flush, and no batch", join.Batch == nil && join.State.Flush > 0)

	// Its checkpoints rise from 89 ms to 25 s, with a dip at the start. That is no noise.
	rising := importSample(t, "nexmark-q5-aligned")
	duration := rising.Fit.Figures[0]
	expect(t, "a fit that follows the rise:\n"+rising.Report(), duration.Kind == fitted.Duration && duration.Simulated > duration.Observed/1.5)

	job = jobOf(t, rising, "execution.checkpointing.unaligned.enabled=true")
	window := job.Vertices[1].Window
	job.Checkpointing.InterruptibleTimers = true
	expect(t, "checkpoints as quick as Flink's 70 to 111 ms", summary.Of(job, simulate(t, job)).Duration.P90 < 200)
	expect(t, "the plan's window, with timers that can be interrupted", window.Every == 2*time.Second && window.Interruptible)
}

func TestAnIndexBeforeAVertexsNameIsNoPartOfItsOperators(t *testing.T) {
	source := jobOf(t, importSample(t, "name-prefix")).Vertices[0]
	expect(t, "its own name", source.Name == "orders")
	expectNear(t, "the rate", source.Rate[0].Rate, 6000, 0.01)
}

func TestCorrectionsAreKeptAndTheRestIsFittedAgain(t *testing.T) {
	effort.Slow(t)
	now, earlier := dumptest.Field(t, "field/batching-sink", "aligned")
	d := must(dump.Read(t.Context(), now.JSON(earlier), ""))(t)
	again := func(text []byte) *importer.Imported {
		return must(importer.Options{Edited: &loader.File{Name: "job.yaml", Data: text}}.Import(t.Context(), d))(t)
	}
	edited := string(must(importer.Options{}.Import(t.Context(), d))(t).Scenario)
	for pattern, text := range map[string]string{`(?m)^      size: \d+`: "      size: 1000", `rate: 4000 `: "rate: 5000 ", `(?m)^    label: "Jdbc.*`: "    transaction-timeout: 14min"} {
		edited = regexp.MustCompile(pattern).ReplaceAllString(edited, text)
	}
	v := must(loader.Load(loader.File{Data: []byte(edited)}, loader.Options{}))(t).Variants[0]
	expect(t, "a word on the correction", strings.Contains(v.Fit.Sentence(), "vertices.Jdbc.batch.size") && strings.Contains(v.Fit.Sentence(), "vertices.orders.rate"))

	refitted := again([]byte(edited))
	for _, text := range [][]byte{[]byte(edited), refitted.Scenario, again(refitted.Scenario).Scenario} {
		v := must(loader.Load(loader.File{Data: text}, loader.Options{}))(t).Variants[0]
		for k := range v.Fit.Candidates() {
			job := must(v.Candidate(k, v.Fit.Unknowns...))(t)
			if source, sink := job.Vertices[0], job.Vertices[1]; source.Rate[0].Rate != 5000 || sink.Batch.Size != 1000 || sink.TransactionTimeout != 14*time.Minute {
				t.Fatalf("candidate %d has lost a correction:\n%s", k, text)
			}
		}
	}
	expectLine(t, refitted, `size: 1000 +# stated`)
	expectReport(t, refitted, "scenario fits", "kept as you stated them")

	// On another reading, a removal and the user's own fields are kept too, round after round.
	now, earlier = dumptest.Field(t, "field/batching-sink", "unaligned")
	d = must(dump.Read(t.Context(), now.JSON(earlier), ""))(t)
	without := regexp.MustCompile(`(?m)^    batch:\n(      .*\n)+`).ReplaceAllString(edited, "") + "failures: [{at: 30s}]\n"
	job := jobOf(t, again(again([]byte(without)).Scenario))
	expect(t, "the stated rate, no batch, and the failure", job.Vertices[0].Rate[0].Rate == 5000 && job.Vertices[1].Batch == nil && len(job.Failures) == 1)

	_, err := importer.Options{Edited: &loader.File{Name: "other.yaml", Data: importSample(t, "name-prefix").Scenario}}.Import(t.Context(), d)
	expect(t, "another job's file refused", err != nil && strings.Contains(err.Error(), "other.yaml: its vertices are not this job's"))
}

func TestOneReadingOfALagDoesNotTellWhetherTheJobKeepsUp(t *testing.T) {
	now, _ := dumptest.Field(t, "kafka/falling-behind", "aligned")
	imported := importData(t, now.JSON())
	expectReport(t, imported, "does NOT tell whether the job keeps up", "--sample 30s", "vertices.orders.rate")
	for want, sets := range map[fitted.Quality][]string{fitted.Unchecked: nil, fitted.Fits: {"vertices.orders.rate=1680"}} {
		if got := must(loader.Load(loader.File{Data: imported.Scenario}, loader.Options{Set: sets}))(t).Variants[0].Fit.Quality(); got != want {
			t.Errorf("with %q it is %s", sets, got)
		}
	}
}
