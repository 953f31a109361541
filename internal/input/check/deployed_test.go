package check

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/scenarios"
)

// outcome is a report in a few words, such as "1.18 interval=30s@4": the version,
// then each option that is set with its line, and then the warnings or errors.
func outcome(name, text, version string) string {
	report, err := File(scenarios.File{Name: name, Data: []byte(text)}, scenarios.Options{}, version)
	if err != nil {
		return "refused\n" + err.Error()
	}
	words := []string{report.FlinkVersion}
	for _, e := range report.list {
		if isSet(e) {
			key := strings.TrimSuffix(e.Key, ".enabled")
			words = append(words, fmt.Sprintf("%s=%s@%d", key[strings.LastIndex(key, ".")+1:], e.Value, e.Pos.Line))
		}
	}
	return strings.Join(append([]string{strings.Join(words, " ")}, besideTheDirectory(report.Warnings)...), "\n")
}

// besideTheDirectory drops the warning of a file that sets no checkpoint directory, as few in these tests do.
func besideTheDirectory(warnings []string) []string {
	return slices.DeleteFunc(warnings, func(w string) bool { return strings.Contains(w, "with no directory") })
}

// deployedCase wants the first line of an outcome, and a part of each further line.
type deployedCase struct {
	name, text, version string
	want                []string
}

func (c deployedCase) run(t *testing.T) {
	t.Helper()
	// {c} and {debloat} keep the cases short.
	text := strings.NewReplacer("{c}", "execution.checkpointing.", "{debloat}", "taskmanager.network.memory.buffer-debloat.enabled").Replace(c.text)
	for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")} {
		got := strings.Split(outcome(c.name, saved, c.version), "\n")
		if got[0] != c.want[0] || !slices.EqualFunc(got, c.want, strings.Contains) {
			t.Errorf("%s:\n%s\n got %q\nwant %q", c.name, text, got, c.want)
			return
		}
	}
}

func lines(want ...string) []string { return want }

func TestSamples(t *testing.T) {
	for name, want := range map[string][]string{
		"compose.yaml": {"1.18 interval=30s@14 unaligned=true@15 segment-size=16kb@24 numberOfTaskSlots=4@23", ":14: execution.checkpointing.interval depends on the environment", ":16: taskmanager.network.memory.buffer-debloat.enabled has no effect here"},
		"pods.yaml":    {"1.20 interval=2min@6 timeout=5min@7 min-pause=10s@18 buffer-debloat=true@33 numberOfTaskSlots=2@33"},
		"values.yaml":  {"1.19 interval=1min@14 timeout=20min@8 incremental=true@15 default=8@10", ":7: execution.checkpointing.interval has no effect here", "needs RocksDB"},
		"submit.sh":    {"1.17 interval=45s@11 timeout=@12 unaligned=true@5 aligned-checkpoint-timeout=2s@5", `"$TIMEOUT", is known only when`, "move it before the jar"},
	} {
		deployedCase{name, string(read(t, "deployed/"+name)), "", want}.run(t)
	}
}

func TestVersions(t *testing.T) {
	const deployment = "kind: FlinkDeployment\nspec:\n  flinkVersion: v1_18\n  flinkConfiguration:\n    {c}interval: 1min\n"
	for _, c := range []deployedCase{
		{"d.yaml", deployment + "    state.backend.incremental: \"true\"\n    state.savepoints.dir: s3://b/c\n", "", lines("1.18 interval=1min@5 incremental=true@6", "needs RocksDB", "state.savepoints.dir is not modelled")},
		{"d.yaml", deployment + "    {c}incremental: \"true\"\n", "", lines("1.18 interval=1min@5", "that key came with 1.20; write state.backend.incremental")},
		{"d.yaml", deployment + "    state.backend.incremental: \"true\"\n", "2.3", lines("2.3 interval=1min@5 incremental=true@6", "this names Flink 1.18", "deprecated; write execution.checkpointing.incremental", "needs RocksDB")},
		{"flink-conf.yaml", "{c}interval: 1min\ntaskmanager.network.memory.buffers-per-channel: 0\n", "", lines("1.20 interval=1min@1 buffers-per-channel=0@2")},
		{"flink-conf.yaml", "{c}interval: 1min\nstate.backend.incremental: true\n", "", lines("1.20 interval=1min@1 incremental=true@2", "which older versions ignore", "needs RocksDB")},
		{"flink-conf.yaml", "{c}interval: 1min\n{c}unaligned.enabled: true\n", "1.16", lines("1.16 interval=1min@1", "write execution.checkpointing.unaligned")},
		{"flink-conf.yaml", "{c}interval: 1min\n", "2.0", lines("2.0 interval=1min@1", "no longer has flink-conf.yaml")},
		{"flink-conf.yaml", "{c}interval: 1min\n", "1.13", lines("1.13 interval=1min@1", "oldest supported version is 1.15")},
		{"prod.yaml", "{c}interval: 1min\n", "1.18", lines("1.18 interval=1min@1")},
		{"prod.yaml", "execution: {checkpointing.interval: 1min}\n", "1.18", lines("1.18 interval=1min@1", "reads only a file named flink-conf.yaml")},
		{"config.yaml", "{c}interval: 1min\n", "latest", lines("refused", `--flink-version: flink-version: "latest" is not a Flink version`)},
	} {
		c.run(t)
	}
}

func TestFlinksOwnRefusals(t *testing.T) {
	for _, options := range []string{
		"{c}interval: 1min, restart-strategy.type: exponential-delay, restart-strategy.exponential-delay.backoff-multiplier: 1.0",
		"{c}interval: 1min, {c}interval-during-backlog: 30s",
	} {
		deployedCase{"config.yaml", "{" + options + "}", "", lines("refused", "Flink would refuse")}.run(t)
		text := strings.ReplaceAll("duration: 1s\nvertices: [{name: a}]\nconfig: {"+options+"}", "{c}", "execution.checkpointing.")
		if got := outcome("s.yaml", text, ""); strings.HasPrefix(got, "refused") || !strings.Contains(got, "Flink would refuse") {
			t.Errorf("a scenario with %s gives %q, want a warning", options, got)
		}
	}
}

func TestOperatorResourcesAndSQL(t *testing.T) {
	const session = "kind: FlinkSessionJob\nspec:\n  flinkConfiguration:\n    {c}interval: 1min\n    {debloat}: \"true\"\n"
	const lake = "SET '{c}interval' = '1min';\nSET '{c}unaligned.enabled' = 'true';\nCREATE CATALOG lake WITH ('type' = 'paimon');\n"
	for _, c := range []deployedCase{
		{"j.yaml", session, "", lines("2.3 interval=1min@4", ":5: taskmanager.network.memory.buffer-debloat.enabled has no effect here")},
		{"j.yaml", session + "---\nkind: FlinkDeployment\nspec: {image: 'flink:1.20', flinkConfiguration: {{debloat}: 'true'}}", "", lines("1.20 interval=1min@4 buffer-debloat=true@8")},
		{"d.yaml", "kind: FlinkDeployment\nspec:\n  job: {upgradeMode: last-state}", "", lines("2.3 interval=5min@3", "the Kubernetes operator sets it")},
		{"d.yaml", "kind: FlinkDeployment\nspec:\n  job: {upgradeMode: last-state}\n  flinkConfiguration: {{c}interval: 9s}", "", lines("2.3 interval=9s@4")},
		{"j.yaml", "kind: FlinkSessionJob\nspec:\n  job: {upgradeMode: last-state}", "", lines("2.3", "every option at its default", "unless another file")},
		{"a.sql", "SET '{c}interval' = '1min';\nSET '{debloat}' = 'true';", "", lines("2.3 interval=1min@1", "a SQL SET cannot change it")},
		{"a.sql", lake + "INSERT INTO lake.db.t SELECT 1;", "", lines("2.3 interval=1min@1 unaligned=true@2", `:2: the use of unaligned checkpoints is refused with "paimon sink"`)},
		{"a.sql", lake + "INSERT INTO t SELECT * FROM lake.db.t;", "", lines("2.3 interval=1min@1 unaligned=true@2")},
	} {
		c.run(t)
	}
}

func TestHelmValues(t *testing.T) {
	for _, c := range []deployedCase{
		{"v.yaml", "version: v1_16\nflinkConfiguration:\n  {c}timeout: \"1.5min\"\n", "", lines("refused", `:3: execution.checkpointing.timeout: Flink would refuse "1.5min"; write 90s`)},
		{"v.yaml", "version: 2.1.0\nflink:\n  version: 1.17.1\n  params: |\n    {c}interval: 5s\ntaskmanager: {numberOfTaskSlots: 2}", "", lines("1.17 interval=5s@5")},
		{"v.yaml", "app:\n  flinkVersion: v1_20\n  conf:\n    {c}interval: 5000\n    {c}timeout: null", "", lines("1.20 interval=5s@4")},
		{"v.yaml", "config:\n  {c}interval: 5s\n", "", lines("2.3 interval=5s@2")},
		{"v.yaml", "jobmanager:\n  extraEnvVars:\n  - name: FLINK_PROPERTIES\n    value: |\n      {c}interval: 5s", "", lines("2.3 interval=5s@5")},
		{"v.yaml", "defaultConfiguration:\n  flink-conf.yaml: |+\n    {c}interval: 5s", "", lines("1.20 interval=5s@3")},
		{"v.yaml", "flinkConfiguration: {}\njob: {upgradeMode: last-state}", "", lines("2.3 interval=5min@2", "the Kubernetes operator sets it")},
		{"v.yaml", "flinkConfiguration:\n  {c}interval: \"{{ .Values.every }}\"", "", lines("2.3 interval=@2", "known only when")},
		{"v.yaml", "jobs:\n- name: a\n  flinkConfiguration: {{c}interval: 5s}\n- name: b\n  flinkConfiguration: {{c}interval: 9s}", "", lines("refused", ":5: the options of a second job")},
	} {
		c.run(t)
	}
}

func TestFlinkProperties(t *testing.T) {
	const pod = "kind: Pod\nspec:\n  containers:\n  - image: flink:2.0\n    args: [standalone-job, -D{c}interval=5s]\n"
	const service = "services:\n  flink:\n    image: apache/flink:1.20\n    environment:\n"
	for _, c := range []deployedCase{
		{"c.yml", service + "      FLINK_PROPERTIES: |-\n        {c}interval:5s # often\n        {debloat}: true", "", lines("1.20 interval=5s@6 buffer-debloat=true@7")},
		{"c.yml", service + "    - \"FLINK_PROPERTIES={c}interval: 5s\"", "", lines("1.20 interval=5s@5")},
		{"c.yml", service + "      FLINK_PROPERTIES: >\n        {c}interval: 5s\n        {c}timeout: 9s", "", lines("refused", "Flink would refuse")},
		{"c.yml", service + "      FLINK_PROPERTIES: |\n        {c}interval: ${EVERY}\n        {c}unaligned.enabled: true", "", lines("1.20 interval=@6 unaligned=true@7", "known only when")},
		{"c.yml", "services:\n  jm: {image: 'flink:${V:-1.16.2}', command: 'standalone-job -D{c}interval=5s'}", "", lines("1.16 interval=5s@2")},
		{"c.yml", service + "    - FLINK_PROPERTIES", "", lines("1.20", "every option at its default", "no checkpoint interval", ":5: the value of FLINK_PROPERTIES is not in this file")},
		{"c.yml", "services:\n  jm: {image: 'flink:2.0', command: 'standalone-job -D{c}interval=5s', env_file: .env}", "", lines("2.0 interval=5s@2", "env_file may set")},
		{"p.yaml", pod + "    envFrom: [{configMapRef: {name: other}}]", "", lines("2.0 interval=5s@5", ":6: envFrom may set")},
		{"p.yaml", pod + "    volumeMounts: [{name: conf, mountPath: /opt/flink/conf}]", "", lines("2.0 interval=5s@5", ":6: a mounted config file is not read")},
		{"p.yaml", "kind: Pod\nspec: {containers: [" + strings.Repeat("{envFrom: [{configMapRef: {}}]},", 500) + "]}\n---\nkind: ConfigMap\ndata: {FLINK_PROPERTIES: '#" + strings.Repeat("x", 10_000) + "'}", "", lines("refused", "past the limit")},
		{"run.sh", "export FLINK_PROPERTIES=\"{c}interval: 5s\n{c}timeout: 9s\"\ndocker run --env FLINK_PROPERTIES=\"$FLINK_PROPERTIES\" flink:1.19.1 jobmanager", "", lines("1.19 interval=5s@3 timeout=9s@3")},
		{"run.sh", "export FLINK_PROPERTIES=\"{c}interval: 5s\"\ndocker run -e FLINK_PROPERTIES flink:1.19.1 jobmanager", "", lines("1.19 interval=5s@2")},
	} {
		c.run(t)
	}
}

func TestScripts(t *testing.T) {
	for _, c := range []deployedCase{
		{"s.sh", "flink run -m yarn-cluster -yD {c}interval=5sec job.jar", "", lines("1.20 interval=5s@1")},
		{"stdin", "$ ./bin/flink run -p 4 -D '{c}interval=5 s' -d \\\n  -D{c}unaligned.enabled=true job.jar --topic a", "", lines("2.3 interval=5s@1 unaligned=true@2 default=4@1")},
		{"s.sh", "flink run -m yarn-cluster -ynm a -yjm 1g -yD {c}interval=5s -D{c}timeout=9s job.jar", "", lines("1.20 interval=5s@1 timeout=9s@1", "write -yD for -D")},
		{"s.sh", "flink run -t yarn-per-job -yD {c}interval=5s job.jar", "", lines("1.20 interval=5s@1", "write -D for -yD")},
		{"s.sh", "flink run -m host:8081 -D{c}interval=5s -D{debloat}=true job.jar", "", lines("2.3 interval=5s@1", "has no effect here")},
		{"s.sh", "flink run -D{c}interval=5s -D{debloat}=true job.jar", "", lines("2.3 interval=5s@1 buffer-debloat=true@1", "no effect if this job goes to a running cluster")},
		{"s.sh", "yarn-session.sh -d -D{debloat}=true\nflink run -t yarn-session -D{c}interval=5s job.jar", "", lines("2.3 interval=5s@2 buffer-debloat=true@1")},
		{"s.sh", "A=\"-D{c}interval=5s\"\nA=\"$A -D{c}timeout=9s\"\nexec ${FLINK_BIN} run $A \"$JAR\" \"$@\"", "", lines("2.3 interval=5s@2 timeout=9s@2")},
		{"s.sh", "E=9s\nif prod; then E=5s; fi\nflink run -D{c}interval=$E job.jar", "", lines("2.3 interval=5s@3", "depends on the environment or on a condition")},
		{"s.sh", "out=$(flink run -D{c}interval=5s my-flink-2.1-all.jar | tee log)", "", lines("2.3 interval=5s@1")},
		{"s.sh", "flink run $MORE -D{c}interval=5s job.jar", "", lines("2.3 interval=5s@1", `"$MORE" is known only when`)},
		{"s.sh", "flink run -D{c}interval=5s \\ \n  -D{c}timeout=9s job.jar", "", lines("2.3 interval=5s@1", ":2: execution.checkpointing.timeout is not part of a command")},
		{"s.sh", "ssh edge \"flink run -D{c}interval=5s job.jar\"", "", lines("2.3 interval=5s@1")},
		{"s.sh", "./submit -Xmx1g -Dlog.level=info -D{c}interval=5s", "", lines("2.3 interval=5s@1")},
		{"s.sh", "flink run -D{c}interval=$(cat every) job.jar", "", lines("2.3 interval=@1", "known only when")},
		{"s.sh", "flink run -D{c}interval=1.5s job.jar", "", lines("refused", "write 1500ms")},
		{"s.sh", "flink run -D{c}interval=5s a.jar\nflink run -D{c}interval=9s b.jar", "", lines("refused", ":2: a second job")},
		{"s.sh", "#!/bin/sh\nflink run -D\"{c}interval=5s", "", lines("refused", ":2: invalid shell script")},
		{"s.sh", "A=aaaaaaaa\n" + strings.Repeat("A=$A$A\n", 40), "", lines("refused", "past the limit")},
	} {
		c.run(t)
	}
}

func TestAnOptionThatIsNotReadIsNamed(t *testing.T) {
	const unread, run = " stands in a place that is not read", "\nflink run -D{c}interval=5s job.jar"
	const deployment = "kind: FlinkDeployment\nspec:\n  flinkConfiguration: {{c}interval: 5s}\n"
	for _, c := range []deployedCase{
		{"s.sh", "cat >> conf/config.yaml <<END\n{c}timeout: 9s\nEND" + run, "", lines("2.3 interval=5s@4", ":2: execution.checkpointing.timeout"+unread)},
		{"s.sh", "echo '{debloat}: true' >> conf/config.yaml" + run, "", lines("2.3 interval=5s@2", ":1: taskmanager.network.memory.buffer-debloat.enabled"+unread)},
		{"s.sh", "# -D{c}timeout=9s" + run, "", lines("2.3 interval=5s@2")},
		{"d.yaml", deployment + "  job: {args: [-yD{c}timeout=9s]}", "", lines("2.3 interval=5s@3", ":4: execution.checkpointing.timeout"+unread)},
		{"v.yaml", "flinkConfiguration: {{c}interval: 5s}\nenv: [{name: FLINK_CFG_EXECUTION_CHECKPOINTING_MIN__PAUSE, value: 9s}]", "", lines("2.3 interval=5s@1", "MIN__PAUSE"+unread)},
		{"config.yaml", "{c}interval: 5s\nstate.backend:\n  rocksdb.log.level: INFO", "", lines("2.3 interval=5s@1")},
	} {
		c.run(t)
	}
}

func TestTheVersionOfAnImage(t *testing.T) {
	for image, version := range map[string]string{
		"shop-flink:1.18-cdc": "1.18", "registry:5000/team/flink-sql-runner:v1.17.2": "1.17", "orders:flink_1.19": "1.19", "orders:3-flink1.16": "1.16",
		"flink-orders:1.12.0": "2.3", "flink-orders:2.0.1": "2.3", "orders:1.18": "2.3", "flink-kubernetes-operator:1.15": "2.3",
	} {
		text := "services:\n  jm: {image: '" + image + "', command: 'jobmanager -D{c}interval=5s -Dstate.checkpoints.dir=s3://b/c'}"
		if got := outcome("c.yml", strings.ReplaceAll(text, "{c}", "execution.checkpointing."), ""); !strings.HasPrefix(got, version+" ") {
			t.Errorf("%s: got %s, want Flink %s", image, got, version)
		}
	}
}

func TestABlueGreenDeployment(t *testing.T) {
	const kind = "apiVersion: flink.apache.org/v1beta1\nkind: FlinkBlueGreenDeployment\n"
	const spec = "spec:\n  template:\n    spec:\n      flinkVersion: v1_20\n      flinkConfiguration: {{c}interval: 30s, {c}dir: 's3://b/c'}\n      job: {parallelism: 2}"
	deployedCase{"b.yaml", kind + spec, "", lines("1.20 interval=30s@7 default=2@8")}.run(t)
	deployedCase{"b.yaml", kind + "spec: {}", "", lines("refused", "has no spec")}.run(t)
}

func TestAForeignFormatIsRefusedInOneLine(t *testing.T) {
	const terraform = "resource \"aws_kinesisanalyticsv2_application\" \"a\" {\n  name = \"a\"\n}\n"
	for _, c := range [][3]string{
		{"pipeline.yaml", "source: {type: mysql}\nsink: {type: paimon}\npipeline: {name: a, parallelism: 2}", "a pipeline of Flink CDC"},
		{"pipeline.yaml", "source: {type: mysql}\nsink: {type: kafka}\npipeline: {flink-conf: {{c}interval: 5s}}", "a pipeline of Flink CDC"},
		{"main.tf", "locals {}", "a Terraform file"},
		{"stdin", terraform, "a Terraform file"},
		{"stack.yaml", "Resources:\n  App: {Type: 'AWS::KinesisAnalyticsV2::Application'}", "a CloudFormation template"},
		{"app.json", `{"ApplicationDetail": {"FlinkApplicationConfigurationDescription": {}}}`, "a managed service's description of an application"},
		{"Job.java", "env.enableCheckpointing(1000);", "source code"},
		{"stdin", "FROM flink:1.20\nRUN true\n", "a Dockerfile"},
	} {
		deployedCase{c[0], c[1], "", lines("refused", "this is "+c[2]+", a format that is not read")}.run(t)
	}
}
