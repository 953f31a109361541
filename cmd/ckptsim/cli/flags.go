package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/ckptsim/ckptsim/internal/experiment/sweep"
	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/text/suggest"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// The values of --format.
const (
	formatTable = "table"
	formatJSON  = "json"
	formatCSV   = "csv"
)

// formatFlag declares --format. The first format is the default.
func formatFlag(flags *pflag.FlagSet, formats ...string) *string {
	format := formats[0]
	usage := fmt.Sprintf("print as `FORMAT`: %s (default %s)", suggest.Or(formats), format)
	flags.Func("format", usage, func(text string) error {
		if format = strings.ToLower(text); !slices.Contains(formats, format) {
			return fmt.Errorf("there is no format %s; use %s", units.Quote(text), suggest.Or(formats))
		}
		return nil
	})
	offer(flags, "format", formats...)
	return &format
}

// countFlag declares a flag for a whole number from 1, spelt as in a scenario.
// It is 0 when it is not given.
func countFlag(flags *pflag.FlagSet, name, usage string) *int64 {
	var n int64
	flags.Func(name, usage, func(text string) (err error) {
		if n, err = units.ParseCount(text); err == nil && n < 1 {
			return fmt.Errorf("%s is too small; the least is 1", units.Quote(text))
		}
		return err
	})
	return &n
}

// pathFlag declares a flag for a file or a folder. It is empty only when it is
// not given, so that an unset shell variable is not passed over.
func pathFlag(flags *pflag.FlagSet, name, usage string) *string {
	var path string
	flags.Func(name, usage, func(text string) error {
		if path = text; path == "" {
			return errors.New("the path is empty")
		}
		return nil
	})
	return &path
}

// varyFlag declares --vary, which adds to axes.
func varyFlag(flags *pflag.FlagSet, axes *[]sweep.Axis) {
	flags.Func("vary", "give a key each of some values, as `KEY=V1,V2,...`; repeatable", func(text string) error {
		axis, err := sweep.ParseAxis(text)
		*axes = append(*axes, axis)
		return err
	})
	offerBy(flags, "vary", optionKeys)
}

// optionKeys gives KEY= for each simulated Flink option, for completion.
func optionKeys(*env, []string) (starts []string) {
	for _, o := range flinkconf.Options() {
		starts = append(starts, o.Key+"=")
	}
	return starts
}

// detailFlag declares --detail, for [model.Options.Detail].
func detailFlag(flags *pflag.FlagSet) *model.Detail {
	detail, levels := model.Auto, []string{string(model.Full), string(model.Reduced), string(model.Auto)}
	flags.Func("detail", "simulate at `LEVEL`: full, reduced (a few subtasks stand for many) or auto (default auto)", func(text string) error {
		if detail = model.Detail(strings.ToLower(text)); !slices.Contains(levels, string(detail)) {
			return fmt.Errorf("there is no detail %s; use %s", units.Quote(text), suggest.Or(levels))
		}
		return nil
	})
	offer(flags, "detail", levels...)
	return &detail
}

// maxEventsFlag declares --max-events, for [model.Options.MaxEvents].
func maxEventsFlag(flags *pflag.FlagSet) *int64 {
	return countFlag(flags, "max-events", "let each run take up to `N` events (default "+units.Count(model.DefaultMaxEvents)+")")
}

// jobsFlag declares --jobs, for [runs.Options.Jobs].
func jobsFlag(flags *pflag.FlagSet) *int64 {
	return countFlag(flags, "jobs", "do up to `N` runs at a time (default one for each core); the results are the same")
}
