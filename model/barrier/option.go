package barrier

import (
	"fmt"
	"time"

	"github.com/ckptsim/ckptsim/internal/text/units"
)

// Bytes is the type of an option that is a size.
type Bytes int64

// Value is the types that an option can have.
type Value interface {
	bool | int64 | float64 | time.Duration | Bytes
}

// Option declares one parameter of a policy. List it in [Spec.Options]. A
// scenario then sets it under policy-options, and a sweep can vary it.
type Option[T Value] struct {
	Name    string
	Default T
}

// Parameter is an [Option] of any type.
type Parameter interface {
	// Key is the option's name.
	Key() string
	// Check says what is wrong with a value, if anything.
	Check(text string) error

	sealed()
}

// Get returns the value that the job sets, or else the default.
func (o Option[T]) Get(s Subtask) T { return o.value(s.Option(o.Name)) }

// From is Get for [Spec.NextStart].
func (o Option[T]) From(h History) T { return o.value(h.Option(o.Name)) }

func (o Option[T]) value(text string, set bool) T {
	if !set {
		return o.Default
	}
	value, _ := parse[T](text) // a job is validated before it runs
	return value
}

// Key is the option's name.
func (o Option[T]) Key() string { return o.Name }

// Check says what is wrong with a value, if anything.
func (o Option[T]) Check(text string) error {
	_, err := parse[T](text)
	return err
}

func (Option[T]) sealed() {}

func parse[T Value](text string) (value T, err error) {
	switch v := any(&value).(type) {
	case *bool:
		*v, err = units.ParseBool(text)
	case *int64:
		*v, err = units.ParseCount(text)
	case *float64:
		*v, err = units.ParseNumber(text)
	case *time.Duration:
		*v, err = units.ParseDuration(text)
	case *Bytes:
		*v, err = units.ParseSize[Bytes](text)
	default:
		err = fmt.Errorf("an option cannot be a %T", value)
	}
	return value, err
}
