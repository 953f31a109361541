package randomjob

import (
	"reflect"
	"sync"

	"pgregory.net/rapid"

	"github.com/ckptsim/ckptsim/model"
)

// Field is one value of a vertex, in a random job that sets it. Tests go through
// all of them, to find code that has not heard of a new field.
type Field struct {
	Path string // in a [model.Vertex], as in "Batch.Size"
	seed int
}

// Draw gives a new copy of the field's job, and the field's value in it, which can be set.
func (f Field) Draw() (job model.Job, value reflect.Value) {
	job = example(f.seed)
	eachValue("", reflect.ValueOf(job.Vertices), func(path string, v reflect.Value) {
		if path == f.Path && !value.IsValid() {
			value = v
		}
	})
	return job, value
}

// Fields lists each field of a vertex that [Draw] ever sets.
var Fields = sync.OnceValue(func() (fields []Field) {
	const jobs = 300 // enough for the rarest field
	seen := map[string]bool{}
	for seed := range jobs {
		eachValue("", reflect.ValueOf(example(seed).Vertices), func(path string, _ reflect.Value) {
			if !seen[path] {
				seen[path], fields = true, append(fields, Field{path, seed})
			}
		})
	}
	return fields
})

func example(seed int) model.Job { return rapid.Custom(Draw).Example(seed) }

// eachValue visits the plain values in v that are not zero.
func eachValue(path string, v reflect.Value, visit func(path string, v reflect.Value)) {
	switch {
	case v.IsZero():
	case v.Kind() == reflect.Pointer:
		eachValue(path, v.Elem(), visit)
	case v.Kind() == reflect.Slice:
		for _, item := range v.Seq2() {
			eachValue(path, item, visit)
		}
	case v.Kind() == reflect.Struct:
		for field, value := range v.Fields() {
			eachValue(path+"."+field.Name, value, visit)
		}
	default:
		visit(path[1:], v)
	}
}
