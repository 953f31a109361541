package loader

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v4"

	"github.com/ckptsim/ckptsim/internal/dev/generated"
)

const schemaPath = "../../../scenarios/scenario.schema.json"

// object is a mapping of a scenario, as JSON holds it.
type object = map[string]any

func TestSchemaIsCurrent(t *testing.T) {
	want, err := Schema()
	if err != nil {
		t.Fatal(err)
	}
	generated.File(t, schemaPath, string(want))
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
	recorded, _ := filepath.Glob("../../../testdata/flink/tuned/probe/*.yaml")
	for _, path := range append(append(builtin, recorded...), everyField) {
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
	agree, doc := agreement(t), readDoc(t, everyField)
	delete(doc, "variants") // whose paths and options are for the loader alone
	var walk func(path string, f *form, value any)
	walk = func(path string, f *form, value any) {
		items, _ := value.([]any)
		for _, item := range items {
			walk(path, f.item, item)
		}
		mapping, ok := value.(object)
		if !ok || f.fields == nil {
			return
		}
		for key, old := range maps.Clone(mapping) {
			at, row := join(path, key), f.field(key)
			spoilt := []any{object{"unknown": []any{1}}, []any{[]any{}}}
			if row.form != text && !slices.Contains([]string{"name", "flink-version", "policy"}, key) {
				spoilt = append(spoilt, -1, "-1s", "soon")
			}
			if row.required != "" {
				spoilt = append(spoilt, nil)
			}
			for _, bad := range spoilt {
				if mapping[key] = bad; at != "config" && agree(at, doc) {
					t.Errorf("%s: %v is accepted", at, bad)
				}
			}
			mapping[key] = old
			walk(at, row.form, old)
		}
	}
	walk("", scenarioForm, doc)
}
