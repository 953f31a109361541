package loader

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/input/hazard"
	"github.com/ckptsim/ckptsim/internal/text/problem"
)

// faultsOf has all that a variant's settings bring to its verdict.
func faultsOf(v Variant) (all string) {
	var refused problem.List
	v.Config.Refuse(&refused)
	for _, p := range refused.All() {
		all += "refused: " + p.Text + "\n"
	}
	for _, gap := range v.Config.Unmodelled(v.Job) {
		all += "gap: " + gap.String() + "\n"
	}
	for _, h := range hazard.Find(v.Job, v.Config) {
		if h.Bearing != hazard.Caveat {
			all += "hazard: " + h.String() + "\n"
		}
	}
	return all
}

func expectFault(t *testing.T, what string, v Variant, want string) {
	t.Helper()
	if got := faultsOf(v); (got == "") != (want == "") || !strings.Contains(got, want) {
		t.Errorf("%s:\n got %q\nwant %q", what, got, want)
	}
}

func TestADeployedParallelism(t *testing.T) {
	const job = "duration: 1s\nvertices:\n- {name: a, parallelism: 1}\n" +
		"- {name: b, parallelism: 4, max-parallelism: 128, cost: [1ms, 1ms, 1ms, 2ms], inputs: [{from: a, partition: hash}]}\n"
	const operator = "kind: FlinkDeployment\nspec:\n  job: {parallelism: %d}"
	const follows = "is not simulated: \"b\" states 4"
	for _, c := range []struct {
		own, name, conf, set string
		width                int
		fault                string
	}{
		{"", "d.yaml", fmt.Sprintf(operator, 1), "", 4, follows},
		{"", "v.yaml", "flinkConfiguration: {}\njob: {parallelism: 1}", "", 4, follows},
		{"", "s.sh", "flink run -p 1 job.jar", "", 4, follows},
		{"", "a.sql", "SET 'table.exec.resource.default-parallelism' = '2';", "", 4, follows},
		{"", "config.yaml", "parallelism.default: 2", "", 4, follows},
		{"", "config.yaml", "parallelism.default: 1", "", 4, ""},
		{"", "d.yaml", fmt.Sprintf(operator, 4), "", 4, ""},
		{"", "d.yaml", fmt.Sprintf(operator, 8), "", 4, follows},
		{"", "d.yaml", fmt.Sprintf(operator, 4), "vertices.b.parallelism=8", 8, ""},
		{"", "d.yaml", fmt.Sprintf(operator, 1), "parallelism.default=4", 4, ""},
		{"", "d.yaml", fmt.Sprintf(operator, 200), "", 4, "hazard: Flink may not restore"},
		{"", "config.yaml", "parallelism.default: 200\npipeline.max-parallelism: 128", "", 4, "hazard: the job does not start"},
		{"4", "d.yaml", fmt.Sprintf(operator, 1), "", 1, ""},
		{"4", "config.yaml", "parallelism.default: 8", "", 8, ""},
		{"4", "config.yaml", "parallelism.default: 1", "", 4, ""},
		{"4", "d.yaml", fmt.Sprintf(operator, 1), "vertices.b.parallelism=4", 4, ""},
		{"4", "d.yaml", fmt.Sprintf(operator, 200), "", 200, `refuse 200 subtasks of "b" with a max-parallelism of 128`},
		{"2", "config.yaml", "parallelism.default: 2", "", 4, ""},
		{"2", "s.sh", "flink run -p 2 job.jar", "", 4, follows},
		{"2", "d.yaml", fmt.Sprintf(operator, 1), "", 4, follows},
		{"", "config.yaml", "pipeline.max-parallelism: 2", "vertices.b.max-parallelism=null", 4, "with a max-parallelism of 2"},
	} {
		scenario := job
		if c.own != "" {
			scenario += "config: {parallelism.default: " + c.own + "}"
		}
		v, _ := under(t, scenario, c.name, c.conf, strings.Fields(c.set)...)
		if a, b := v.Job.Vertices[0].Parallelism, v.Job.Vertices[1].Parallelism; a != 1 || b != c.width {
			t.Errorf("%v: the parallelisms are %d and %d", c, a, b)
		}
		expectFault(t, fmt.Sprint(c), v, c.fault)
	}
}

func TestValuesThatStopTheJob(t *testing.T) {
	for conf, want := range map[string]string{
		"state.backend: rockdb":                      "class; write rocksdb",
		"state.backend.type: memory":                 "class; write hashmap, rocksdb or forst",
		"state.backend.type: RocksDB":                "",
		"state.backend.type: org.example.OwnFactory": "",
		"{c}storage: filesytem":                      "class; write filesystem",
		"{c}storage: org.example.Own\n{c}dir: /own":  "",
		"{c}dir: /flink/checkpoints":                 "no scheme",
		"state.savepoints.dir: bucket/savepoints":    "no scheme",
		"{c}dir: s3://bucket/":                       "the root",
		"{c}dir: file:///checkpoints":                "",
		"{c}dir: ${DIRECTORY}/checkpoints":           "",
	} {
		v, _ := under(t, oneVertex, "config.yaml", conf)
		expectFault(t, conf, v, want)
	}
}
