package report

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/scenarios"
)

func file(name, text string, set ...string) runs.Source {
	return runs.Source{File: scenarios.File{Name: name, Data: []byte(text)}, Options: scenarios.Options{Set: set}}
}

func builtin(name string, set ...string) runs.Source {
	data, _ := scenarios.Builtin(name)
	return file(name, string(data), set...)
}

func mustRequest(t testing.TB, source runs.Source, checkpoint int64) Request {
	t.Helper()
	scenario, err := source.Compared()
	if err != nil {
		t.Fatal(err)
	}
	comparison, err := runs.Compare(t.Context(), scenario, 1, runs.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return Request{Source: source, Comparison: comparison, Checkpoint: checkpoint}
}

func mustPage(t testing.TB, source runs.Source, checkpoint int64) []byte {
	t.Helper()
	page, err := Page(t.Context(), mustRequest(t, source, checkpoint))
	if err != nil {
		t.Fatal(err)
	}
	return page
}

func wantAll(t *testing.T, page []byte, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !bytes.Contains(page, []byte(text)) {
			t.Errorf("the page lacks %q", text)
		}
	}
}

func TestEveryAssetIsInThePage(t *testing.T) {
	for pattern, listed := range map[string][]string{"web/*.js": append([]string{"main.js"}, modules...), "web/*.css": styleSheets} {
		files, _ := fs.Glob(web, pattern)
		for _, name := range files {
			if !slices.Contains(listed, path.Base(name)) {
				t.Errorf("assets.go does not list %s", name)
			}
		}
	}
}

func TestLargeRunsFit(t *testing.T) {
	const job = `
duration: 3s
config: {execution.checkpointing.interval: 1s, execution.checkpointing.unaligned.enabled: true}
vertices:
- {name: v0, rate: 100}
`
	repeat := func(n int, line func(int) string) string {
		var b strings.Builder
		for i := range n {
			b.WriteString(line(i))
		}
		return b.String()
	}
	chain := func(i int) string {
		return fmt.Sprintf("- {name: v%d, inputs: [{from: v%d, partition: hash}]}\n", i+1, i)
	}
	const one = "variants: {one: {}}\n"
	for name, test := range map[string]struct {
		source     runs.Source
		checkpoint int64
		says       []string
	}{
		"thousands of checkpoints": {
			file("job.yaml", job+chain(0), "duration=3000s"), 1234,
			[]string{"of 3,000 checkpoints; --checkpoint ID", "A history lists", `value="1234" selected`, "Checkpoint 1234 took"},
		},
		"300 subtasks and 20,000 channels": {
			file("job.yaml", job+chain(0)+chain(1)+one, "vertices.v0.parallelism=100", "vertices.v1.parallelism=100", "vertices.v2.parallelism=100"), 0,
			[]string{"a table sums each vertex up"},
		},
		"a thousand vertices": {file("job.yaml", job+repeat(999, chain)+one), 0, []string{"Tables stop after"}},
		"many variants": {
			file("job.yaml", job+chain(0)+"variants:\n"+repeat(60, func(i int) string { return fmt.Sprintf("  seed %d: {seed: %d}\n", i, i) })), 0,
			[]string{"the first 6 of 60 variants"},
		},
		"a long text": {
			file("job.yaml", job+chain(0)+"description: '"+strings.Repeat("<&>", 300_000)+"'"), 0,
			[]string{"The scenario is cut"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			page := mustPage(t, test.source, test.checkpoint)
			t.Log(len(page), "bytes")
			if len(page) >= 3_000_000 {
				t.Errorf("the page has %d bytes", len(page))
			}
			wantAll(t, page, append(test.says, `id="player"`, "What this page leaves out")...)
		})
	}
}

func TestDetailYieldsToTheLimit(t *testing.T) {
	r, err := gather(t.Context(), mustRequest(t, builtin("slow-keyed", "duration=600s"), 0), wholePage, mostScenes)
	if err != nil {
		t.Fatal(err)
	}
	for limit, says := range map[int][]string{
		900_000: {`id="player"`, "<figure ", "Not every checkpoint in a history opens"},
		250_000: {`id="player"`, "Some plots are too large", "Only the first 1 of 3 variants"},
		150_000: {"The replay is too large"},
	} {
		page, err := r.fit(limit)
		if err != nil || len(page) >= limit {
			t.Fatalf("under %d bytes: got %d, %v", limit, len(page), err)
		}
		wantAll(t, page, says...)
	}
	if _, err := r.fit(1000); !errors.Is(err, model.ErrLimit) {
		t.Errorf("a page that cannot fit gives %v", err)
	}
}

func TestSubtasksThatEndTogetherAreNotMarkedSlowest(t *testing.T) {
	all := mustRequest(t, builtin("slow-keyed", "duration=12s"), 0).Comparison.Runs
	for i, want := range []int{1, 0} { // aligned, and unaligned, whose subtasks share one file
		p := &page{detail: details[0]}
		if tags := p.subtasks(all[i].Job, all[i].Checkpoints[1], true)[0].Tags; len(tags) != want {
			t.Errorf("%s has the tags %v, want %d", all[i].Variant, tags, want)
		}
	}
}

func TestNoCheckpoints(t *testing.T) {
	page := mustPage(t, builtin("healthy", "duration=2s", "execution.checkpointing.interval=null"), 0)
	wantAll(t, page, "No checkpoint was triggered, so there is nothing to replay", "Throughput")
}

func TestOriginKeepsFoldersAndSecretsOut(t *testing.T) {
	source := builtin("slow-keyed", "duration=6s", "vertices.count-per-key.inputs.datagen.weights=[1, 3]")
	source.Name = "/home/someone/my job.yaml"
	source.Options.Seed = new(uint64(7))
	source.Options.FlinkConf = &scenarios.File{
		Name: "/home/someone/config.yaml",
		Data: []byte("s3.secret-key: hunter2\nexecution.checkpointing.timeout: 7min\nexecution.checkpointing.intreval: 1s\n"),
	}
	page := mustPage(t, source, 0)
	wantAll(t, page, "execution.checkpointing.timeout", "7min", "config.yaml:3",
		"ckptsim report &#39;my job.yaml&#39; --flink-conf config.yaml --set duration=6s "+
			"--set &#39;vertices.count-per-key.inputs.datagen.weights=[1, 3]&#39; --seed 7 --out report.html")
	for _, private := range []string{"someone", "hunter2"} {
		if bytes.Contains(page, []byte(private)) {
			t.Errorf("the page holds %q", private)
		}
	}
}

func BenchmarkPage(b *testing.B) {
	for b.Loop() {
		mustPage(b, builtin("slow-keyed"), 0)
	}
}
