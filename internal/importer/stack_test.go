package importer_test

import (
	"bytes"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/ckptsim/ckptsim/internal/importer"
	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/importer/dumptest"
	"github.com/ckptsim/ckptsim/internal/scenario/fitted"
	"github.com/ckptsim/ckptsim/internal/scenario/loader"
	"github.com/ckptsim/ckptsim/model"
)

// The true values here are what was sent to Kafka, and what Nexmark generates.

func TestKafkaAsItsConnectorReportsIt(t *testing.T) {
	for job, want := range map[string]struct {
		rate       model.Rate
		partitions int
	}{"kafka-totals": {1200, 6}, "spare-reader": {1200, 2}, "falling-behind": {1680, 4}, "exactly-once": {1000, 2}} {
		for _, withSplitWatermarks := range []bool{true, false} { // as before Flink 2.1
			now, earlier := dumptest.Field(t, "../rig/jobs/"+job, "aligned")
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
	filling := importSample(t, "nexmark-q4-aligned")
	job := jobOf(t, filling)
	expect(t, "a fit to checkpoints of 11, 26 and 62 s:\n"+filling.Report(), filling.Fit.Quality() == fitted.Fits)
	expectNear(t, "auctions to bids", *job.Vertices[1].Inputs[0].Selectivity, 3.0/46, 0.02)

	healthy := importSample(t, "nexmark-q4-healthy")
	expectReport(t, healthy, "datagen, records 401/s")
	expectLine(t, healthy, "state.backend.type: rocksdb")
	join := jobOf(t, healthy).Vertices[1]
	expect(t, "RocksDB's flush, and no batch", join.Batch == nil && join.State.Flush > 0)

	window := jobOf(t, importSample(t, "nexmark-q5-aligned")).Vertices[1].Window
	expect(t, "the plan's window, with timers that can be interrupted", window.Every == 2*time.Second && window.Interruptible)
}

func TestAnIndexBeforeAVertexsNameIsNoPartOfItsOperators(t *testing.T) {
	source := jobOf(t, importSample(t, "name-prefix")).Vertices[0]
	expect(t, "its own name", source.Name == "orders")
	expectNear(t, "the rate", source.Rate[0].Rate, 6000, 0.01)
}

func TestCorrectionsAreKeptAndTheRestIsFittedAgain(t *testing.T) {
	now, earlier := dumptest.Field(t, "jobs/batching-sink", "aligned")
	d := must(dump.Read(t.Context(), now.JSON(earlier), ""))(t)
	again := func(text []byte) *importer.Imported {
		return must(importer.Options{Edited: &loader.File{Name: "job.yaml", Data: text}}.Import(t.Context(), d))(t)
	}
	edited := string(must(importer.Options{}.Import(t.Context(), d))(t).Scenario)
	for pattern, text := range map[string]string{`(?m)^      size: \d+`: "      size: 1000", `rate: 4000 `: "rate: 5000 ", `(?m)^    label: "Jdbc.*`: "    transaction-timeout: 1h"} {
		edited = regexp.MustCompile(pattern).ReplaceAllString(edited, text)
	}
	v := must(loader.Load(loader.File{Data: []byte(edited)}, loader.Options{}))(t).Variants[0]
	expect(t, "a word on the correction", strings.Contains(v.Fit.Sentence(), "vertices.Jdbc.batch.size"))

	refitted := again([]byte(edited))
	for _, text := range [][]byte{[]byte(edited), refitted.Scenario, again(refitted.Scenario).Scenario} {
		v := must(loader.Load(loader.File{Data: text}, loader.Options{}))(t).Variants[0]
		for k := range v.Fit.Candidates() {
			job := must(v.Candidate(k, v.Fit.Unknowns...))(t)
			if source, sink := job.Vertices[0], job.Vertices[1]; source.Rate[0].Rate != 5000 || sink.Batch.Size != 1000 || sink.TransactionTimeout != time.Hour {
				t.Fatalf("candidate %d has lost a correction:\n%s", k, text)
			}
		}
	}
	expectLine(t, refitted, `size: 1000 +# stated`)
	expectReport(t, refitted, "scenario fits", "kept as you stated them")
}
