// Package flinkconf knows Flink's options: their keys, old and new, their value
// grammar and defaults, the files that hold them, and what each does to a job.
//
// A [Layer] is the settings of one source: [ReadFile] and [File.Layer] make one
// from a file that is deployed, and [Flatten] and [NewLayer] from a scenario's YAML.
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
	Key        string   // as the newest Flink spells it; see KeyIn
	Deprecated []string // older keys that Flink still reads, in its order
	Scope      Scope
	Kind       Kind
	Words      []string // all that a Text may be, if it is an enumeration
	Doc        string   // only modelled options have one

	synonyms map[string]string // other spellings of Words, in lower case
	field    string            // the path from model.Job
	optional bool              // it has no default, and its field's zero stands for "not set"
	long     bool              // an Int of 64 bits, not 32
	// fixed is the default of an option that has no field.
	fixed Value
	// caveat says what the simulation misses, for an option that is not modelled.
	caveat string
	// harmless is a value, in any letter case, for which the caveat does not hold.
	harmless string
	// limit marks an option that is not simulated, but that a hard limit or a hazard takes into account.
	limit bool
	// lenient makes a faulty value a refusal, not an error: see [Config.Refuse].
	// Every option that a released ckptsim passed over has it, since a stored
	// scenario may hold any value for such a key.
	lenient bool

	// The option's history. A zero Version stands for "not in any version that matters".
	since   Version // the first version that has it
	renamed Version // the first that calls it Key; earlier ones call it Deprecated[0]
	removed Version // the first that no longer has it
	// backported says that patch releases of older lines got the option, or its new key: see hasBackport.
	backported bool
}

// Scope says whose configuration must hold an option.
type Scope int

const (
	// JobScope is for an option that travels with the job, wherever it was set.
	JobScope Scope = iota
	// ClusterScope is for an option that a TaskManager or the JobManager reads when it starts.
	ClusterScope
)

// scopeOf goes by a key's first word, which names the process that reads it.
func scopeOf(key string) Scope {
	if key == KeyLocalRecovery || key == keyLocalBackup { // a TaskManager sets its local store up when it starts
		return ClusterScope
	}
	switch first, _, _ := strings.Cut(key, "."); first {
	case "taskmanager", "jobmanager", "cluster", "scheduler-mode", "heartbeat", "slot":
		return ClusterScope
	}
	return JobScope
}

// Modelled reports whether the simulator knows what the option does.
func (o *Option) Modelled() bool { return o.Doc != "" }

// ReadBy reports whether that version of Flink has the option, under any key.
func (o *Option) ReadBy(v Version) bool {
	return !o.CameAfter(v) && (o.removed == Version{} || v.Before(o.removed))
}

// CameAfter reports whether only later versions have the option.
func (o *Option) CameAfter(v Version) bool {
	return v.Before(o.since) && !o.backportedTo(v)
}

func (o *Option) backportedTo(v Version) bool { return o.backported && v.hasBackport() }

// KeyIn returns the option's key as that version of Flink spells it.
func (o *Option) KeyIn(v Version) string {
	if v.Before(o.renamed) {
		return o.Deprecated[0]
	}
	return o.Key
}

// tooNew reports whether key came after that version, which has the option under an older key.
func (o *Option) tooNew(key string, v Version) bool {
	return key == o.Key && o.ReadBy(v) && v.Before(o.renamed) && !o.backportedTo(v)
}

// Default is a modelled option's value when it is not set.
func (o *Option) Default(v Version) Value { return o.Of(v.defaults()) }

// Options returns the modelled options, in the order of the manual.
func Options() []*Option { return slices.Clone(modelled) }

// Lookup finds an option, modelled or not, by its current or a deprecated key.
func Lookup(key string) (*Option, bool) {
	o, ok := byKey[key]
	return o, ok
}

var (
	allOptions     = slices.Concat(modelled, unmodelled)
	byKey, allKeys = index()
)

func index() (map[string]*Option, []string) {
	options := map[string]*Option{}
	var keys []string
	for _, o := range allOptions {
		o.Scope = scopeOf(o.Key)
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
	case field.Kind() == reflect.Bool && field.Bool(): // it stands for the second of two words
		v.Text = o.Words[1]
	case field.IsZero():
		v.Text = o.Words[0]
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
		if field.Kind() == reflect.Bool {
			field.SetBool(v.Text == o.Words[1])
		} else {
			field.SetString(v.Text)
		}
	}
}
