package loader

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v4"

	"github.com/ckptsim/ckptsim/internal/scenario/flinkconf"
)

const schemaPath = "../../../scenarios/scenario.schema.json"

// object is a part of the JSON Schema.
type object = map[string]any

func ref(name string) object { return object{"$ref": "#/definitions/" + name} }

func anyOf(schemas ...object) object { return object{"anyOf": schemas} }

func text(pattern string) object { return object{"type": "string", "pattern": pattern} }

// words lets an editor offer the usual spellings, and accept any letter case.
func words(usual ...string) object {
	var pattern strings.Builder
	for _, r := range strings.Join(usual, "|") {
		if unicode.IsLetter(r) {
			pattern.WriteString("[" + string(unicode.ToLower(r)) + string(unicode.ToUpper(r)) + "]")
		} else {
			pattern.WriteRune(r)
		}
	}
	return anyOf(object{"enum": usual}, text("^("+pattern.String()+")$"))
}

// The patterns catch a missing unit or a negative value. The loader knows the units.
func valueTypes() object {
	const number = `^\s*\+?\.?[0-9][0-9_.eE+-]*`
	return object{
		"text":      object{"type": []string{"string", "number", "boolean"}},
		"duration":  anyOf(text(number+`\s*[^0-9_.eE+\s,-]|^[Pp]|^0$`), object{"const": 0}),
		"amount":    anyOf(text(number+`[^,]*$`), object{"type": "number", "minimum": 0}),
		"count":     anyOf(text(number+`\s*[kKmM]?$`), object{"type": "integer", "minimum": 0}),
		"bandwidth": anyOf(text(number+`.*(/|per )`), words("unlimited"), object{"const": 0}),
		"switch":    anyOf(object{"type": "boolean"}, words("true", "false", "yes", "no", "on", "off")),
	}
}

// fieldDocs has each field's help, and what it may be besides the list or mapping of its shape.
var fieldDocs = map[string]struct {
	plain    object
	required bool
	help     string
}{
	"format":        {object{"const": Format}, false, "Version of this format."},
	"name":          {ref("text"), false, "Default: the file's name."},
	"description":   {ref("text"), false, "What the scenario shows."},
	"seed":          {ref("count"), false, "Root of all randomness. Default: 1."},
	"duration":      {ref("duration"), true, "Simulated time, such as 60s, up to 30 days."},
	"warmup":        {ref("duration"), false, "The start of the run, which summaries leave out. Default: a quarter of the duration."},
	"flink-version": {anyOf(object{"enum": []string{"1.20", "2.2"}}, ref("text")), false, "1.x reads the buffer-count options that 2.x has fixed. Default: 2.2."},
	"config":        {ref("options"), false, "Flink's own options, flat or nested."},
	"policy":        {anyOf(object{"enum": []string{"aligned", "unaligned", "timeout", "at-least-once"}}, ref("text")), false, "A barrier policy by name. Default: as Flink would choose."},
	"variants":      {object{"type": "object", "additionalProperties": anyOf(ref("options"), object{"type": "null"})}, false, "Names, each with its overrides: Flink options, and paths such as vertices.NAME.cost."},
	"failures":      {nil, false, "Times at which the job fails and restores its last completed checkpoint."},
	"failures.at":   {ref("duration"), true, "Time from the start."},
	"savepoints":    {nil, false, "Times at which a savepoint is requested."},
	"savepoints.at": {ref("duration"), true, "Time from the start."},

	"cluster":                         {nil, false, "The machines that the job runs on."},
	"cluster.taskmanagers":            {ref("count"), false, "They share the slots evenly. Default: from taskmanager.numberOfTaskSlots if set, else 1."},
	"cluster.network":                 {nil, false, "Between TaskManagers. Default: as on loopback."},
	"cluster.network.latency":         {ref("duration"), false, "One way."},
	"cluster.network.bandwidth":       {ref("bandwidth"), false, "Of each TaskManager, such as 1gb/s."},
	"cluster.storage":                 {nil, false, "Where checkpoints go. Default: as a local disk."},
	"cluster.storage.latency":         {ref("duration"), false, "Paid once for each file, on close."},
	"cluster.storage.bandwidth":       {ref("bandwidth"), false, "Of each file, such as 100mb/s."},
	"cluster.storage.total-bandwidth": {ref("bandwidth"), false, "Of all files together."},

	"vertices":                      {nil, true, "Flink's job vertices, each an operator chain. One without inputs is a source."},
	"vertices.name":                 {anyOf(text(`^[^\s./:]+$`), object{"type": []string{"number", "boolean"}}), true, "Letters, digits, - and _."},
	"vertices.label":                {ref("text"), false, "Flink's own long name."},
	"vertices.parallelism":          {ref("count"), false, "Number of subtasks. Default: 1."},
	"vertices.cost":                 {ref("duration"), false, "Time to process one record, or a list with one for each subtask. Default: 1us."},
	"vertices.cost[]":               {plain: ref("duration")},
	"vertices.cost-distribution":    {words("constant", "exponential"), false, "How the cost varies, with cost as its mean. Default: constant."},
	"vertices.record-size":          {ref("amount"), false, "Bytes on the wire of each record that it emits. Default: 100b."},
	"vertices.selectivity":          {ref("amount"), false, "Output records for each input record. Default: 1, or 0 with a window."},
	"vertices.window":               {nil, false, "A burst of event-time timers in each period."},
	"vertices.window.every":         {ref("duration"), true, "The period."},
	"vertices.window.records":       {ref("count"), true, "Timers in a burst, over all subtasks. Each emits one record."},
	"vertices.window.cost":          {ref("duration"), false, "Time that each timer takes. Default: 0."},
	"vertices.window.interruptible": {ref("switch"), false, "The operator supports interruptible timers, as SQL's do."},
	"vertices.state":                {ref("amount"), false, "Size of the state over all subtasks, or {total, changed}. Default: 0."},
	"vertices.state.total":          {ref("amount"), true, "Size of the state, such as 200gb."},
	"vertices.state.changed":        {ref("bandwidth"), false, "How fast it changes, such as 20mb/s, for incremental checkpoints."},
	"vertices.sync":                 {ref("duration"), false, "How long a snapshot blocks a subtask, or a list with one for each. Default: 0."},
	"vertices.sync[]":               {plain: ref("duration")},
	"vertices.sync-per-record":      {ref("duration"), false, "More sync time for each record since the last snapshot. Default: 0."},
	"vertices.stalls":               {nil, false, "Times at which the thread stops."},
	"vertices.stalls.at":            {ref("duration"), true, "Start of the first stall."},
	"vertices.stalls.for":           {ref("duration"), true, "Its length."},
	"vertices.stalls.every":         {ref("duration"), false, "Its period. Default: once."},
	"vertices.stalls.subtask":       {ref("count"), false, "The subtask, from 0. Default: all."},
	"vertices.rate":                 {anyOf(ref("amount"), words("unlimited")), false, "Records a second that arrive in a source's log, or a list of phases. Default: unlimited."},
	"vertices.rate.at":              {ref("duration"), true, "Start of the phase."},
	"vertices.rate.rate":            {ref("amount"), true, "Records a second."},
	"vertices.backlog":              {anyOf(ref("count"), ref("duration")), false, "Records in a source's log at the start, or a duration's worth. Needs a rate."},
	"vertices.inputs":               {nil, false, "The edges into this vertex."},
	"vertices.inputs.from":          {ref("text"), true, "Name of the upstream vertex."},
	"vertices.inputs.partition":     {words("hash", "rebalance", "shuffle", "rescale", "forward", "broadcast", "global"), true, "Flink's partitioner."},
	"vertices.inputs.unaligned":     {ref("switch"), false, "With false, the edge stays aligned whatever its partitioner."},
	"vertices.inputs.weights":       {nil, false, "On a hash edge, each subtask's share. Default: equal."},
	"vertices.inputs.weights[]":     {plain: ref("amount")},
	"vertices.inputs.keys":          {nil, false, "On a hash edge, in place of weights: keys routed by Flink's key groups."},
	"vertices.inputs.keys.count":    {ref("count"), true, "Number of keys."},
	"vertices.inputs.keys.zipf":     {ref("amount"), false, "Exponent of their Zipf distribution. Default: 0, which is uniform."},
}

func mappingSchema(t *testing.T, sh *shape, path string) object {
	properties, required := object{}, []string{}
	for _, field := range sh.fields {
		at := join(path, field.name)
		doc, ok := fieldDocs[at]
		if !ok {
			t.Fatalf("the schema lacks %s", at)
		}
		var forms []object
		switch {
		case field.fields != nil:
			forms = append(forms, mappingSchema(t, field, at))
		case field.item != nil && field.item.fields != nil:
			forms = append(forms, object{"type": "array", "items": mappingSchema(t, field.item, at)})
		case field.item != nil:
			forms = append(forms, object{"type": "array", "minItems": 1, "items": fieldDocs[at+"[]"].plain})
		}
		if doc.plain != nil {
			forms = append(forms, doc.plain)
		}
		if doc.required {
			required = append(required, field.name)
		} else {
			forms = append(forms, object{"type": "null"})
		}
		properties[field.name] = object{"description": doc.help, "anyOf": forms}
	}
	return object{"type": "object", "properties": properties, "required": required, "additionalProperties": false}
}

// optionsSchema only completes: any other key may be an option that is not modelled.
func optionsSchema() object {
	properties := object{}
	for _, o := range flinkconf.Options() {
		property := object{"description": o.Doc}
		if v := o.Default(flinkconf.V2); v.Kind != flinkconf.None && o.ReadBy(flinkconf.V2) {
			property["default"] = v
			if o.Kind == flinkconf.Duration || o.Kind == flinkconf.Size {
				property["default"] = v.String()
			}
		}
		if o.Words != nil {
			property["examples"] = o.Words
		} else if o.Kind == flinkconf.Bool {
			property["examples"] = []bool{true, false}
		}
		properties[o.Key] = property
	}
	return object{"type": "object", "properties": properties}
}

// TestSchemaIsCurrent compares the published schema with the loader's own
// outline of the format. UPDATE=1 rewrites it.
func TestSchemaIsCurrent(t *testing.T) {
	schema, definitions := mappingSchema(t, rootShape, ""), valueTypes()
	definitions["options"] = optionsSchema()
	maps.Copy(schema, object{
		"$schema": "http://json-schema.org/draft-07/schema#", "title": "ckptsim scenario", "definitions": definitions,
		"patternProperties": object{`^cluster\.`: object{}},
	})
	want, err := json.MarshalIndent(schema, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	if want = append(want, '\n'); os.Getenv("UPDATE") != "" {
		if err := os.WriteFile(schemaPath, want, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if got, _ := os.ReadFile(schemaPath); !bytes.Equal(bytes.ReplaceAll(got, []byte("\r"), nil), want) {
		t.Errorf("%s is out of date; run this test with UPDATE=1", schemaPath)
	}
}

// agreement returns a check that the schema and the loader both accept a document, or both refuse it.
func agreement(t *testing.T) func(what string, doc any) (accepted bool) {
	schema, err := jsonschema.NewCompiler().Compile(schemaPath)
	if err != nil {
		t.Fatal(err)
	}
	return func(what string, doc any) bool {
		data, err := json.Marshal(doc)
		if err != nil {
			t.Fatal(err)
		}
		instance, _ := jsonschema.UnmarshalJSON(bytes.NewReader(data))
		_, loaderErr := Load(File{"f.json", data}, Options{})
		if schemaErr := schema.Validate(instance); (schemaErr == nil) != (loaderErr == nil) {
			t.Errorf("%s: the schema says %v, and the loader %v", what, schemaErr, loaderErr)
		}
		return loaderErr == nil
	}
}

func decoded(t *testing.T, text string) (doc object) {
	if err := yaml.Unmarshal([]byte(text), &doc); err != nil {
		t.Fatal(err)
	}
	return doc
}

func readDoc(t *testing.T, path string) object {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return decoded(t, string(data))
}

func TestSchemaTakesWhatTheLoaderTakes(t *testing.T) {
	agree := agreement(t)
	builtin, _ := filepath.Glob("../../../scenarios/*.yaml")
	recorded, _ := filepath.Glob("../../../results/flink/runs/*.yaml")
	for _, path := range append(append(builtin, recorded...), "../../../scenarios/testdata/format-1.yaml") {
		if !agree(path, readDoc(t, path)) {
			t.Errorf("%s is refused", path)
		}
	}
	for fields, want := range map[string]bool{
		"cost: 0.25 MS, sync: PT1S, record-size: 4 KiB, state: 1e6, parallelism: '1_000', cost-distribution: EXPONENTIAL": true,
		"rate: 4k/s, backlog: 1m30s, selectivity: 10%, sync: 0, window: ~":                                                true,
		"rate: Unlimited, window: {every: 1e3ms, records: 1e3, interruptible: 'yes'}":                                     true,

		"cost: 5": false, "cost: '1e3'": false, "record-size: '1,000'": false, "cost-distribution: normal": false,
		"parallelism: 1.5": false, "state: {total: 1gb, changed: 1mb}": false, "cost: []": false,
	} {
		if agree(fields, decoded(t, "{duration: 1s, cluster.taskmanagers: 2, vertices: [{name: a, "+fields+"}]}")) != want {
			t.Errorf("%s: accepted is not %v", fields, want)
		}
	}
}

// TestSchemaRefusesWhatTheLoaderRefuses spoils each field of the full sample in turn.
func TestSchemaRefusesWhatTheLoaderRefuses(t *testing.T) {
	agree, doc := agreement(t), readDoc(t, "../../../scenarios/testdata/format-1.yaml")
	delete(doc, "variants") // whose paths and options are for the loader alone
	var walk func(path string, value any)
	walk = func(path string, value any) {
		items, _ := value.([]any)
		for _, item := range items {
			walk(path, item)
		}
		mapping, ok := value.(object)
		if !ok || path == "config" {
			return
		}
		for key, old := range maps.Clone(mapping) {
			at := join(path, key)
			spoilt := []any{object{"unknown": []any{1}}, []any{[]any{}}}
			if !slices.Contains([]string{"name", "label", "description", "from", "flink-version", "policy"}, key) {
				spoilt = append(spoilt, -1, "-1s", "soon")
			}
			if fieldDocs[at].required {
				spoilt = append(spoilt, nil)
			}
			for _, bad := range spoilt {
				if mapping[key] = bad; at != "config" && agree(at, doc) {
					t.Errorf("%s: %v is accepted", at, bad)
				}
			}
			mapping[key] = old
			walk(at, old)
		}
	}
	walk("", doc)
}
