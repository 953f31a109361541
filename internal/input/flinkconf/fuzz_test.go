package flinkconf

import (
	"os"
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/text/problem"
)

// fuzzFile takes any file, under each of the names, through to a job.
func fuzzFile(f *testing.F, names []string, samples ...string) {
	for _, sample := range samples {
		data, err := os.ReadFile("testdata/" + sample)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, name := range names {
			var problems problem.List
			file := ReadFile(name, data, &problems)
			config := Resolve(V1, []Layer{file.Layer(V1, false, &problems)}, &problems)
			config.DeployedBy([]File{file}, false)
			config.Unmodelled(config.NewJob())
			config.Review(config.NewJob(), problem.Pos{File: name}, &problems)
			if n := len(config.Effective(config.NewJob())); n != len(modelled) {
				t.Fatalf("%d options are in effect", n)
			}
			for _, p := range problems.All() {
				if p.Pos.File != name || p.Pos.Line < 0 || strings.ContainsAny(p.String(), "\n\r\x1b") {
					t.Fatalf("%q is not a plain line with its place", p)
				}
			}
		}
	})
}

func FuzzReadFile(f *testing.F) {
	f.Add([]byte("apiVersion: v1\nkind: List\nitems: [{kind: ConfigMap, data: {config.yaml: 'state.backend: x'}}]"))
	f.Add([]byte("CREATE CATALOG c WITH ('type' = 'paimon'); USE CATALOG c; INSERT INTO `d`.t SELECT 1;"))
	f.Add([]byte("CREATE TABLE a WITH ('connector'='kafka','sink.semantic'='none'); CREATE TABLE b WITH () LIKE a; INSERT INTO b /*+ OPTIONS('a'='1') */ SELECT 1;"))
	f.Add([]byte("kind: FlinkBlueGreenDeployment\nspec: {template: {spec: {job: {parallelism: 2}, taskManager: {replicas: 2, resource: {memory: 1.5Gi}}}}}"))
	fuzzFile(f, []string{"config.yaml", "flink-conf.yaml", "a.sql"},
		"nested.config.yaml", "bad-values.config.yaml", "slips.flink-conf.yaml", "deprecated.flink-conf.yaml", "deployment.yaml", "set.sql")
}

func FuzzHelmValues(f *testing.F) {
	f.Add([]byte("flink:\n  version: 1.17.1\n  params: |\n    state.backend: ${B:-x}\njobs:\n- {name: a, flinkConf: {config.yaml: 'a: b'}}"))
	fuzzFile(f, []string{"values.yaml"}, "deployed/values.yaml")
}

func FuzzFlinkProperties(f *testing.F) {
	f.Add([]byte("services:\n  a: {image: 'flink:2.0', command: [sh, -c, 'flink run -D a=b j.jar'], volumes: [{target: /opt/flink/conf}]}"))
	fuzzFile(f, []string{"compose.yaml"}, "deployed/compose.yaml", "deployed/pods.yaml")
}

func FuzzScript(f *testing.F) {
	f.Add([]byte("if a; then A+=(-yD x=${B:=1}); fi\nssh h \"flink run -m yarn-cluster ${A[*]} $J\""))
	f.Add([]byte("export FLINK_PROPERTIES=$'a: b\\nc: d'\ndocker run -e FLINK_PROPERTIES flink:1.19 taskmanager"))
	fuzzFile(f, []string{"submit.sh"}, "deployed/submit.sh")
}
