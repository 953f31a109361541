package cli

import (
	"slices"

	"github.com/spf13/pflag"

	"github.com/ckptsim/ckptsim/internal/render/charts"
)

// plotDir is --out for a command that draws plots, with the flags that shape them.
type plotDir struct {
	*outDir
	charts.Layout
	flags *pflag.FlagSet
}

func plotFlags(flags *pflag.FlagSet, usage string) *plotDir {
	p := &plotDir{outDir: outFlag(flags, usage), flags: flags}
	flags.Func("size", "make each plot `SIZE`: slide, 1280x720, 10x5in or 24x12cm", func(text string) (err error) {
		p.Size, err = charts.ParseSize(text)
		return err
	})
	flags.Func("title", "give each plot the title `TEXT`", func(text string) error {
		p.Title = &text
		return nil
	})
	scaleFlag := func(name, usage string, scale *charts.Scale) {
		flags.Func(name, usage+": auto, linear or log", func(text string) (err error) {
			*scale, err = charts.ParseScale(text)
			return err
		})
	}
	scaleFlag("x-scale", "the `SCALE` of the plots' level axis", &p.X)
	scaleFlag("y-scale", "the `SCALE` of the plots' upright axis", &p.Y)
	return p
}

// make also refuses a flag that would be passed over.
func (p *plotDir) make() error {
	names := []string{"size", "title", "x-scale", "y-scale"}
	if i := slices.IndexFunc(names, p.flags.Changed); i >= 0 && !p.given() {
		return usagef("--%s is for the plots; add --out DIR", names[i])
	}
	return p.outDir.make()
}
