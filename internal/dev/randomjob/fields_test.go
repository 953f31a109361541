package randomjob

import (
	"reflect"
	"slices"
	"testing"

	"github.com/ckptsim/ckptsim/model"
)

// The property tests prove nothing about a field that no random job sets.
func TestEveryFieldOfAVertexIsDrawn(t *testing.T) {
	var check func(path string, goType reflect.Type)
	check = func(path string, goType reflect.Type) {
		switch goType.Kind() {
		case reflect.Pointer, reflect.Slice:
			check(path, goType.Elem())
		case reflect.Struct:
			for field := range goType.Fields() {
				if field.IsExported() {
					check(path+"."+field.Name, field.Type)
				}
			}
		default:
			onlyShown := path == ".Label"
			if !onlyShown && !slices.ContainsFunc(Fields(), func(f Field) bool { return f.Path == path[1:] }) {
				t.Errorf("no random job sets Vertex%s; draw it in this package", path)
			}
		}
	}
	check("", reflect.TypeFor[model.Vertex]())
}
