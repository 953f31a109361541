package loader

import (
	"reflect"
	"slices"

	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
)

// form is how a value is written: as a single value, a mapping or a list. Some
// values may be written in two ways, such as one cost or a list of costs.
type form struct {
	// decode reads the value at p, which is present, into a field of the model.
	decode func(d *decoder, p place, into reflect.Value)

	// single is the JSON Schema of a single value, or nil if none may stand here.
	single schema

	fields []field // of a mapping
	// anyKey marks a mapping of single values, whose keys the table does not list.
	anyKey bool
	// whole marks a mapping that an override replaces. Any other is merged.
	whole bool
	// short is the key that a single value stands for: `state: 1gb` is `state: {total: 1gb}`.
	short string

	item *form // of a list
	// id is the key by which a path names an item, and noun is what a message
	// calls the item. Without them, items have only their numbers.
	id, noun string
}

// singleValue is the form of a scalar that parse reads. The model's field has
// the type T, or *T where nil means that it is not set.
func singleValue[T any](parse func(string) (T, error), accepts schema) *form {
	return &form{single: accepts, decode: func(d *decoder, p place, into reflect.Value) {
		var value T
		if read(d, p, parse, &value) {
			allocated(into).Set(reflect.ValueOf(value))
		}
	}}
}

// mappingOf is the form of a mapping. The model's field is a struct, or a pointer to one.
func mappingOf(fields []field) *form {
	f := &form{fields: fields}
	keys := f.keys()
	f.decode = func(d *decoder, p place, into reflect.Value) {
		if p.node.Mapping(p.path, keys, d.problems) {
			d.fields(p, fields, allocated(into))
		} else {
			d.faulty[p.field] = true
		}
	}
	return f
}

// wholeMappingOf is the form of a mapping whose fields belong together, so that
// an override of the mapping replaces all of them.
func wholeMappingOf(fields []field) *form {
	f := mappingOf(fields)
	f.whole = true
	return f
}

// withShortForm lets a single value stand for a mapping that has only the given key.
func withShortForm(key string, mapping *form) *form {
	f, short := *mapping, mapping.field(key)
	f.short, f.single = key, short.form.single
	f.decode = func(d *decoder, p place, into reflect.Value) {
		if p.node.Is(yamlfile.Map) {
			mapping.decode(d, p, into)
		} else {
			short.form.decode(d, p, allocated(into).FieldByName(short.sets))
		}
	}
	return &f
}

// listOf is the form of a list whose items have only numbers. The model's field is a slice.
func listOf(item *form) *form { return namedList(item, "", "") }

// namedList is the form of a list whose items are named by their key id.
func namedList(item *form, id, noun string) *form {
	return &form{item: item, id: id, noun: noun, decode: func(d *decoder, p place, into reflect.Value) {
		items := d.items(p, id)
		if len(items) > 0 {
			into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
		}
		for i, at := range items {
			item.decode(d, at, into.Index(i))
		}
	}}
}

// orSingle tells the schema that a single value may stand in place of a list.
// Use it with [byHand], which gives the meaning of that value.
func orSingle(list *form, accepts schema) *form {
	f := *list
	f.single = accepts
	return &f
}

// checked adds a rule to a form. It runs once the value has been decoded without an error.
func checked[T any](usual *form, rule func(d *decoder, p place, value T)) *form {
	f := *usual
	f.decode = func(d *decoder, p place, into reflect.Value) {
		if usual.decode(d, p, into); !d.faulty[p.field] {
			rule(d, p, into.Interface().(T))
		}
	}
	return &f
}

// byHand is a form that is written like another, and has a decoder of its own.
func byHand[T any](writtenLike *form, decode func(d *decoder, p place, into *T)) *form {
	f := *writtenLike
	f.decode = func(d *decoder, p place, into reflect.Value) { decode(d, p, into.Addr().Interface().(*T)) }
	return &f
}

// readByLoader is the form of a top-level key that the loader reads before it
// decodes the job. Only the schema needs to know how it is written.
func readByLoader(accepts schema) *form { return &form{single: accepts} }

// decodeInto decodes the value at p into a variable of the model's type.
func decodeInto[T any](d *decoder, p place, f *form, into *T) {
	f.decode(d, p, reflect.ValueOf(into).Elem())
}

// allocated returns v or, if v is a pointer, a new value that it now points to.
func allocated(v reflect.Value) reflect.Value {
	if v.Kind() != reflect.Pointer {
		return v
	}
	v.Set(reflect.New(v.Type().Elem()))
	return v.Elem()
}

// field returns nil for an unknown key.
func (f *form) field(key string) *field {
	if i := slices.IndexFunc(f.fields, func(row field) bool { return row.key == key }); i >= 0 {
		return &f.fields[i]
	}
	return nil
}

func (f *form) keys() []string {
	keys := make([]string, len(f.fields))
	for i, row := range f.fields {
		keys[i] = row.key
	}
	return keys
}

// at follows a path, and returns nil if it leads nowhere.
func (f *form) at(path []string) *form {
	for _, step := range path {
		if f.item != nil {
			f = f.item
		} else if row := f.field(step); row != nil {
			f = row.form
		} else {
			return nil
		}
	}
	return f
}
