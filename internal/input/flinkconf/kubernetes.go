package flinkconf

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/internal/text/suggest"
)

func isManifest(doc *yamlfile.Node) bool {
	return doc.Get("kind") != nil && (doc.Get("apiVersion") != nil || doc.Get("spec") != nil)
}

// manifests reads the Kubernetes operator's resources among docs: a FlinkDeployment,
// blue-green or not, a FlinkSessionJob, or one of each. Without those it reads a cluster that is
// deployed by hand: the ConfigMap that holds a config file, and the pods' containers.
func (r *reader) manifests(docs []*yamlfile.Node) {
	r.file.Format = Kubernetes
	var objects []*yamlfile.Node
	for _, doc := range docs {
		if items := doc.Get("items"); items != nil { // as kubectl prints several
			objects = append(objects, items.Items...)
		} else {
			objects = append(objects, doc)
		}
	}
	for i, object := range objects {
		if object.Get("kind").String() == "FlinkBlueGreenDeployment" { // it deploys its template, twice
			objects[i] = object.With("kind", &yamlfile.Node{Kind: yamlfile.Scalar, Text: "FlinkDeployment"}).With("spec", object.Get("spec").Get("template").Get("spec"))
		}
	}
	deployment, job := r.only("FlinkDeployment", objects, nil), r.only("FlinkSessionJob", objects, nil)
	if deployment != nil {
		r.resource(deployment, wholeCluster)
	}
	if job != nil {
		r.resource(job, sessionJob)
	}
	if deployment != nil || job != nil {
		return
	}

	hasConfigFile := func(object *yamlfile.Node) bool { return configFileIn(object.Get("data")).Value != nil }
	if configMap := r.only("ConfigMap", objects, hasConfigFile); configMap != nil {
		r.hasConfigFile = true
		r.parts = append(r.parts, part{wholeCluster, r.embedded(configFileIn(configMap.Get("data")))})
	}
	r.pods(objects)
	if len(r.parts) == 0 {
		r.problems.Errorf(problem.Pos{File: r.name}, "this Kubernetes manifest has no FlinkDeployment, no ConfigMap with Flink's options, and no %s; %s", propertiesVariable, whatIsRead)
	}
}

// only returns the object of a kind that passes test, if there is a test. A second one is an error.
func (r *reader) only(kind string, objects []*yamlfile.Node, test func(*yamlfile.Node) bool) *yamlfile.Node {
	var found *yamlfile.Node
	for _, object := range objects {
		switch {
		case object.Get("kind").String() != kind || test != nil && !test(object):
		case found == nil:
			found = object
		default:
			r.problems.Errorf(object.Pos, "a second %s starts here, after the one at %s; give a file with only the one that you mean", kind, found.Pos)
			return found
		}
	}
	return found
}

// resource reads a FlinkDeployment or a FlinkSessionJob.
func (r *reader) resource(object *yamlfile.Node, to process) {
	spec := object.Get("spec")
	if !spec.Is(yamlfile.Map) {
		r.problems.Errorf(object.Pos, "this %s has no spec; is the file cut off?", object.Get("kind"))
		return
	}
	for _, e := range spec.Entries {
		if near, ok := suggest.Within(e.Key, []string{"flinkConfiguration", "flinkVersion"}, 2); ok && near != e.Key {
			r.problems.Warnf(e.Pos, "spec.%s has no effect; did you mean `%s`?", e.Key, near)
		}
	}
	r.file.Version = cmp.Or(r.file.Version, spec.Get("flinkVersion"), imageVersion(spec.Get("image")))
	var settings []Setting
	if options := spec.Get("flinkConfiguration"); options.Expect(yamlfile.Map, "spec.flinkConfiguration", r.problems) {
		settings = Flatten(options, nil, r.problems)
	}
	r.parts = append(r.parts, part{to, withSpec(settings, spec)})
	r.file.deployment.Operator = true
	r.upgradeMode(spec.Get("job").Get("upgradeMode"), to)
}

// withSpec adds the options that the operator derives from a resource's own fields.
// They win over those of its flinkConfiguration.
func withSpec(settings []Setting, spec *yamlfile.Node) []Setting {
	set := func(key, text string, at problem.Pos) {
		settings = slices.DeleteFunc(settings, func(s Setting) bool { return s.Key == key })
		s := NewSetting(key, text, at)
		s.unknown, s.ofJob = placeholder.MatchString(text), key == KeyParallelism
		settings = append(settings, s)
	}
	if memory := spec.Get("taskManager").Get("resource").Get("memory"); memory != nil {
		if size, ok := parseMemory(memory.Text); ok {
			set(KeyProcessSize, size.String(), memory.Pos)
		}
	}
	// For a number of TaskManagers, the operator makes the job fill their slots.
	replicas, _ := strconv.Atoi(spec.Get("taskManager").Get("replicas").String())
	if parallelism := spec.Get("job").Get("parallelism"); replicas > 0 && spec.Get("job") != nil {
		slots := 1
		if i := slices.IndexFunc(settings, func(s Setting) bool { return s.Key == KeySlots }); i >= 0 {
			slots, _ = strconv.Atoi(settings[i].Value.Text)
		}
		set(KeyParallelism, strconv.Itoa(replicas*max(slots, 1)), spec.Get("taskManager").Get("replicas").Pos)
	} else if parallelism != nil && parallelism.Text != "0" {
		set(KeyParallelism, parallelism.Text, parallelism.Pos)
	}
	return settings
}

// parseMemory reads a size by Flink's grammar, in which 2048m is 2 GiB, or else as a quantity of Kubernetes.
func parseMemory(text string) (Value, bool) {
	if size, ok := byKey[KeyProcessSize].parse(text); ok {
		return size, true
	}
	text = strings.TrimSuffix(strings.ToUpper(strings.ReplaceAll(text, " ", "")), "B")
	number := strings.TrimRight(text, "KMGTI")
	unit, known := quantityUnits[text[len(number):]]
	n, err := strconv.ParseFloat(number, 64)
	return Value{Kind: Size, N: int64(n * unit)}, known && err == nil && n > 0 && n*unit < 1<<62
}

var quantityUnits = map[string]float64{"": 1, "M": 1e6, "G": 1e9, "T": 1e12, "KI": 1 << 10, "MI": 1 << 20, "GI": 1 << 30, "TI": 1 << 40}

// upgradeMode notes how the operator upgrades the job. It also adds the interval that
// the operator gives a FlinkDeployment whose job is upgraded from its last checkpoint,
// and so must have one.
func (r *reader) upgradeMode(mode *yamlfile.Node, to process) {
	for _, known := range []UpgradeMode{UpgradeLastState, UpgradeSavepoint, UpgradeStateless} {
		if lettersOnly(mode.String()) == lettersOnly(string(known)) {
			d := &r.file.deployment
			d.Operator, d.UpgradeMode, d.UpgradeModePos = true, known, mode.Pos
		}
	}
	if lettersOnly(mode.String()) == "laststate" && to != sessionJob {
		interval := NewSetting(KeyInterval, "5min", mode.Pos)
		interval.fallback = true
		r.file.fallbacks = append(r.file.fallbacks, interval)
	}
}

// configFileIn finds the config file among a ConfigMap's data. Flink 1.x prefers the old one.
func configFileIn(data *yamlfile.Node) yamlfile.Entry {
	for _, name := range []Format{LegacyYAML, ConfigYAML} {
		if e, ok := data.Entry(string(name)); ok && e.Value.Kind != yamlfile.Null {
			return e
		}
	}
	return yamlfile.Entry{}
}

// embedded reads a config file that is the text of an entry, whose key may be the file's name.
func (r *reader) embedded(e yamlfile.Entry) []Setting {
	lines := r.linesOf(e.Value)
	if e.Key == string(LegacyYAML) {
		r.file.Only1x = string(LegacyYAML)
		return readLegacy(lines, e.Value.Text, r.problems)
	}
	docs, _ := yamlfile.Documents(lines.first, e.Value.Text, r.problems)
	return readConfig(docs, r.problems)
}

// pods reads the containers of every workload.
func (r *reader) pods(objects []*yamlfile.Node) {
	r.configMaps = map[string]*yamlfile.Node{}
	for _, object := range objects {
		if object.Get("kind").String() == "ConfigMap" {
			r.configMaps[object.Get("metadata").Get("name").String()] = object.Get("data")
		}
	}
	before := len(r.parts)
	for _, object := range objects {
		spec := cmp.Or(object.Get("spec").Get("jobTemplate"), object).Get("spec")
		pod := cmp.Or(spec.Get("template").Get("spec"), spec)
		for _, c := range itemsOf(pod.Get("containers")) {
			var imported *yamlfile.Node
			for _, source := range itemsOf(c.Get("envFrom")) {
				imported = cmp.Or(r.configMaps[source.Get("configMapRef").Get("name").String()].Get(propertiesVariable), imported)
			}
			r.container(c.Get("name").String()+" "+object.Get("metadata").Get("name").String(), c, imported)
		}
	}
	if len(r.parts) > before {
		return
	}
	// The pods that import a ConfigMap's variables may be in another file.
	hasProperties := func(object *yamlfile.Node) bool { return object.Get("data").Get(propertiesVariable) != nil }
	if text := r.only("ConfigMap", objects, hasProperties).Get("data").Get(propertiesVariable); text != nil {
		r.parts = append(r.parts, part{wholeCluster, r.properties(r.linesOf(text), text.Text, nil)})
	}
}

func itemsOf(list *yamlfile.Node) []*yamlfile.Node {
	if list == nil {
		return nil
	}
	return list.Items
}
