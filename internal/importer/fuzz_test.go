package importer_test

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/importer/dumptest"
	"github.com/ckptsim/ckptsim/internal/importer/measure"
	"github.com/ckptsim/ckptsim/internal/importer/num"
	"github.com/ckptsim/ckptsim/internal/importer/propose"
)

// seed is a recorded dump as it would be saved, cut to its last few checkpoints.
func seed(f *testing.F, name string, checkpoints int) []byte {
	return saved(f, checkpoints, dumptest.Load(f, name))
}

// fieldSeed is one with a sample and with metrics.
func fieldSeed(f *testing.F, job, variant string) []byte {
	now, earlier := dumptest.Field(f, job, variant)
	return saved(f, 3, now, earlier)
}

func saved(f *testing.F, checkpoints int, replies dumptest.Replies, earlier ...dumptest.Replies) []byte {
	stats := replies.Job("/checkpoints")
	stats["history"] = stats["history"].([]any)[:checkpoints]
	d, err := dump.Read(f.Context(), replies.JSON(earlier...), "")
	var b bytes.Buffer
	if err != nil || d.Write(&b) != nil {
		f.Fatal(err)
	}
	return b.Bytes()
}

// tryDump checks that whatever is read can be saved, imports alike when saved,
// and gives a scenario that loads, unless Flink would refuse its options.
func tryDump(t *testing.T, data []byte) {
	scenario := func(data []byte) (j *measure.Job, saved []byte) {
		d, err := dump.Read(t.Context(), data, "")
		if err != nil {
			return nil, nil
		}
		var b bytes.Buffer
		if err := d.Write(&b); err != nil {
			t.Fatal(err)
		}
		j, _ = measure.Dump(d) // nil for a graph that is refused
		return j, b.Bytes()
	}
	j, saved := scenario(data)
	if j == nil {
		return
	}
	if again, _ := scenario(saved); again == nil || !bytes.Equal(again.Text(), j.Text()) {
		t.Fatalf("the saved dump imports differently:\n%s", saved)
	}
	j.Watched()
	// Whichever cause a simulation would choose, and however far it would move a parameter.
	points := []propose.Point{nil}
	for _, d := range propose.At(j, nil).Draws {
		points = append(points, propose.Point{d.Name: 4}, propose.Point{d.Name: -4})
	}
	for _, point := range points {
		scenario := j.With(propose.At(j, point).Values)
		if _, err := scenario.Load(); err != nil && !refusedByFlink.MatchString(err.Error()) {
			t.Fatalf("at %v: %v\n%s", point, err, scenario.Text())
		}
	}
}

var refusedByFlink = regexp.MustCompile(`execution\.|taskmanager\.|restart-strategy|channels are past|limit of 32768`)

func FuzzDump(f *testing.F) {
	f.Add(seed(f, "restart-loop.aligned", 1))
	f.Add(seed(f, "recovery.unaligned", 2))
	f.Add([]byte(`{"rest":{"/jobs/a":{"vertices":[{"id":"b","parallelism":1}],"plan":{"nodes":[{"id":"b"}]}}},"earlier":null}`))
	f.Add([]byte("\x1f\x8b\x08"))
	f.Fuzz(tryDump)
}

// FuzzFigures keeps a dump's shape and changes its numbers, which random bytes seldom do.
func FuzzFigures(f *testing.F) {
	figure := regexp.MustCompile(`:[\d.]+\b`)
	dumps := [][]byte{seed(f, "join.aligned", 2), seed(f, "window-burst.aligned", 8), seed(f, "catch-up.aligned", 4), seed(f, "hot-key.unaligned", 2)}
	for _, job := range strings.Fields("async-enrich batching-sink slow-commit sql-mini-batch sql-tumble sql-group uneven-partitions window-catch-up") {
		dumps = append(dumps, fieldSeed(f, "field/"+job, "aligned"))
	}
	dumps = append(dumps, fieldSeed(f, "kafka/kafka-totals", "aligned"), fieldSeed(f, "field/two-costs", "unaligned"))
	odd := strings.Fields(`0 1 2 -1 1e-9 0.5 300 99999 1e12 9e16 1e300 "NaN" null`)
	places := num.Map(dumps, func(data []byte) [][]int { return figure.FindAllIndex(data, -1) })
	for i := range dumps {
		f.Add(uint8(i), []byte{0, 30, 0, 0, 90, 7, 1, 200, 11})
	}
	f.Fuzz(func(t *testing.T, which uint8, edits []byte) {
		data, places := dumps[int(which)%len(dumps)], places[int(which)%len(dumps)]
		changes := make([]string, len(places))
		for ; len(edits) >= 3; edits = edits[3:] {
			changes[(int(edits[0])<<8|int(edits[1]))%len(places)] = odd[int(edits[2])%len(odd)]
		}
		data = bytes.Clone(data)
		for i, change := range slices.Backward(changes) {
			if change != "" {
				data = slices.Replace(data, places[i][0]+1, places[i][1], []byte(change)...)
			}
		}
		tryDump(t, data)
	})
}
