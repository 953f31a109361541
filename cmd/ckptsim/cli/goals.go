package cli

import (
	"fmt"
	"time"

	"github.com/spf13/pflag"

	"github.com/ckptsim/ckptsim/internal/analysis/forecast"
	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// goalFlags declares the goals of verify and advise.
func goalFlags(flags *pflag.FlagSet) *verdict.Goals {
	g := &verdict.Goals{}
	goalFlag(flags, "max-duration", "let the p90 of the duration be at most `D`, such as 30s", &g.Duration, parseMillis)
	goalFlag(flags, "max-size", "let the p90 of the full size be at most `B`, such as 500mb", &g.Size, units.ParseSize[model.Bytes])
	goalFlag(flags, "max-recovery", "let a failure at the worst moment take at most `D`, until the job has caught up", &g.Recovery, parseMillis)
	goalFlag(flags, "max-gap", "let at most `D` pass between completed checkpoints (default 15min, or twice the interval)", &g.Gap, parseMillis)
	goalFlag(flags, "look-ahead", "hold state that grows to these goals for `D`, up to a year (default 30d)", &g.Horizon, func(text string) (model.Millis, error) {
		d, err := parseMillis(text)
		if err == nil && d.Duration() > forecast.Year {
			err = fmt.Errorf("%s is past the limit of 365 days", units.Quote(text))
		}
		return d, err
	})
	return g
}

func parseMillis(text string) (model.Millis, error) {
	d, err := units.ParseDuration(text)
	return model.Millis(d) / model.Millis(time.Millisecond), err
}

// goalFlag declares a bound, which is 0 when it is not given.
func goalFlag[T ~int64 | ~float64](flags *pflag.FlagSet, name, usage string, bound *T, parse func(string) (T, error)) {
	flags.Func(name, usage, func(text string) (err error) {
		if *bound, err = parse(text); err == nil && *bound <= 0 {
			return fmt.Errorf("%s is too small; a goal must be above 0", units.Quote(text))
		}
		return err
	})
}
