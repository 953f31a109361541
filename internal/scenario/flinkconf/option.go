// Package flinkconf knows Flink's options: their keys, old and new, their value
// grammar and defaults, the files that hold them, and what each does to a job.
//
// [ReadFile] or [Flatten] gives settings, [NewLayer] renames their keys, and
// [Resolve] stacks layers into a [Config], which sets a job's fields.
package flinkconf

import (
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/ckptsim/ckptsim/model"
)

// Option is one of Flink's options.
type Option struct {
	Key        string
	Deprecated []string // older keys that Flink still reads, in its order
	Kind       Kind
	Words      []string // all that a Text may be, if it is an enumeration
	Doc        string   // only modelled options have one

	synonyms map[string]string // other spellings of Words, in lower case
	field    string            // the path from model.Job
	major    int               // the only major version that reads it, or 0
	optional bool              // it has no default, and its field's zero stands for "not set"
	// fixed is the default of an option that has no field.
	fixed Value
	// caveat says what the simulation misses, for an option that is not modelled.
	caveat string
}

// Modelled reports whether the simulator knows what the option does.
func (o *Option) Modelled() bool { return o.Doc != "" }

// ReadBy reports whether that version of Flink reads the option.
func (o *Option) ReadBy(v Version) bool { return o.major == 0 || o.major == v.Recorded().Major }

// Default is a modelled option's value when it is not set.
func (o *Option) Default(v Version) Value { return o.Of(v.defaults()) }

// Options returns the modelled options, in the order of the manual.
func Options() []*Option { return slices.Clone(modelled) }

// Lookup finds an option, modelled or not, by its current or a deprecated key.
func Lookup(key string) (*Option, bool) {
	o, ok := byKey[key]
	return o, ok
}

var byKey, allKeys = index()

func index() (map[string]*Option, []string) {
	options := map[string]*Option{}
	var keys []string
	for _, o := range slices.Concat(modelled, unmodelled) {
		for _, key := range append([]string{o.Key}, o.Deprecated...) {
			options[key] = o
			keys = append(keys, key)
		}
	}
	return options, keys
}

func (o *Option) in(job *model.Job) reflect.Value {
	field := reflect.ValueOf(job).Elem()
	for name := range strings.SplitSeq(o.field, ".") {
		field = field.FieldByName(name)
	}
	return field
}

// Of returns the value that a modelled option has in job.
func (o *Option) Of(job model.Job) Value {
	if o.field == "" {
		return o.fixed
	}
	v, field := Value{Kind: o.Kind}, o.in(&job)
	switch {
	case o.optional && field.IsZero():
		return Value{}
	case o.Kind == Duration:
		v.N = time.Duration(field.Int()).Milliseconds()
	case o.Kind == Size, o.Kind == Int:
		v.N = field.Int()
	case o.Kind == Float:
		v.Float = field.Float()
	case o.Kind == Bool:
		v.Bool = field.Bool()
	default:
		v.Text = field.String()
	}
	return v
}

// longest is the model's limit. Flink's longer durations outlast any run as well.
const longest = 365 * 24 * time.Hour

func (o *Option) set(job *model.Job, v Value) {
	if o.field == "" {
		return
	}
	switch field := o.in(job); o.Kind {
	case Duration:
		field.SetInt(min(v.N, longest.Milliseconds()) * int64(time.Millisecond))
	case Size, Int:
		field.SetInt(v.N)
	case Float:
		field.SetFloat(v.Float)
	case Bool:
		field.SetBool(v.Bool)
	default:
		field.SetString(v.Text)
	}
}
