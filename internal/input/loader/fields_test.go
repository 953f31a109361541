package loader

import (
	"maps"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/ckptsim/ckptsim/internal/dev/generated"
	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/model"
)

const everyField = "testdata/every-field.yaml"

func TestManualListsTheFields(t *testing.T) {
	for name, table := range Reference() {
		generated.Block(t, "../../../docs/scenarios.md", name, table)
	}
}

// rows returns the rows of the table at and below a form, by their paths.
func rows(path string, f *form) map[string]field {
	if f.item != nil {
		return rows(path, f.item)
	}
	all := map[string]field{}
	for _, row := range f.fields {
		all[join(path, row.key)] = row
		maps.Copy(all, rows(join(path, row.key), row.form))
	}
	return all
}

// The table names the model's fields as text, so the compiler cannot check a row.
// Loading a file that uses the row does.
func TestSampleUsesEveryField(t *testing.T) {
	data, err := os.ReadFile(everyField)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Load(File{everyField, data}, Options{}); err != nil {
		t.Fatal(err)
	}
	unused := rows("", scenarioForm)
	var walk func(path string, n *yamlfile.Node)
	walk = func(path string, n *yamlfile.Node) {
		delete(unused, path)
		for _, item := range n.Items {
			walk(path, item)
		}
		for _, e := range n.Entries {
			walk(join(path, e.Key), e.Value)
		}
	}
	walk("", yamlfile.Read(everyField, data, &problem.List{}))
	for path := range unused {
		t.Errorf("%s does not use %s", everyField, path)
	}
}

// Flink's options set the rest of a job, but whatever a vertex has must have a row.
func TestEveryFieldOfAVertexHasARow(t *testing.T) {
	var check func(f *form, goType reflect.Type)
	check = func(f *form, goType reflect.Type) {
		if f.item != nil {
			f = f.item
		}
		for goType.Kind() == reflect.Pointer || goType.Kind() == reflect.Slice {
			goType = goType.Elem()
		}
		if goType.Kind() != reflect.Struct {
			return
		}
		for inModel := range goType.Fields() {
			if i := slices.IndexFunc(f.fields, func(row field) bool { return row.sets == inModel.Name }); i >= 0 {
				check(f.fields[i].form, inModel.Type)
			} else if inModel.IsExported() {
				t.Errorf("%s.%s has no row in fields.go", goType, inModel.Name)
			}
		}
	}
	check(vertexForm, reflect.TypeFor[model.Vertex]())
}
