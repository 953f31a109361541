package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/ckptsim/ckptsim/internal/host/atomicfile"
	"github.com/ckptsim/ckptsim/internal/render/charts"
	"github.com/ckptsim/ckptsim/internal/text/plain"
	"github.com/ckptsim/ckptsim/internal/text/suggest"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// plotDir is --out for a command that draws plots, with the flags that shape them.
// It names a folder, or one picture's file.
type plotDir struct {
	*outDir
	charts.Layout
	chosen []string // the names of --plot
	flags  *pflag.FlagSet
}

func plotFlags(flags *pflag.FlagSet, usage string) *plotDir {
	p := &plotDir{outDir: outFlag(flags, usage+"; or only plots to a .pdf, .svg or .png file"), flags: flags}
	flags.Func("size", "make each plot `SIZE`: slide, column, a width such as 3.5in, 1280x720 or 24x12cm", func(text string) (err error) {
		p.Size, err = charts.ParseSize(text)
		return err
	})
	flags.Func("font-size", "give the plots' smallest text so many `POINTS`", func(text string) (err error) {
		p.FontSize, err = charts.ParseFontSize(text)
		return err
	})
	flags.Func("title", "give each plot the title `TEXT`", func(text string) error {
		p.Title = &text
		return nil
	})
	flags.BoolVar(&p.Bare, "bare", false, "leave each plot's heading out, and print it for a caption")
	scaleFlag := func(name, usage string, scale *charts.Scale) {
		flags.Func(name, usage+": "+suggest.Or(charts.ScaleNames()), func(text string) (err error) {
			*scale, err = charts.ParseScale(text)
			return err
		})
		offer(flags, name, charts.ScaleNames()...)
	}
	scaleFlag("x-scale", "the `SCALE` of the plots' x axis", &p.X)
	scaleFlag("y-scale", "the `SCALE` of the plots' y axis", &p.Y)
	return p
}

// choosing adds the flags that choose among plots of these names, or ask for one of two columns.
func (p *plotDir) choosing(names []string) *plotDir {
	p.flags.Func("plot", "draw only the plot `NAME`, such as "+names[0]+"; repeatable", func(text string) error {
		for name := range strings.SplitSeq(strings.ToLower(text), ",") {
			name = strings.TrimSpace(name)
			i := slices.IndexFunc(names, func(known string) bool { return known == name || known == "sweep-"+name })
			if i < 0 {
				return fmt.Errorf("there is no plot %s; %s", units.Quote(name), suggest.Hint(name, names))
			}
			if !slices.Contains(p.chosen, names[i]) {
				p.chosen = append(p.chosen, names[i])
			}
		}
		return nil
	})
	offer(p.flags, "plot", names...)
	columnFlag := func(name string, column *string) {
		p.flags.Func(name, "plot this `COLUMN` of the CSV on the "+name+" axis", func(text string) error {
			if *column = strings.TrimSpace(text); *column == "" {
				return errors.New("the column's name is empty")
			}
			return nil
		})
	}
	columnFlag("x", &p.XColumn)
	columnFlag("y", &p.YColumn)
	return p
}

func (p *plotDir) hasColumns() bool { return p.XColumn != "" || p.YColumn != "" }

// isFolder is false if --out names a picture's file, or is not given.
func (p *plotDir) isFolder() bool {
	_, isPicture := charts.FormatOf(*p.path)
	return p.given() && !isPicture
}

// make also refuses a flag that would be passed over, and a column that is not among those of the command's CSV.
func (p *plotDir) make(columns ...string) error {
	names := []string{"size", "font-size", "title", "bare", "x-scale", "y-scale", "plot", "x", "y"}
	if i := slices.IndexFunc(names, p.flags.Changed); i >= 0 && !p.given() {
		return usagef("--%s is for the plots; add --out DIR, or --out FILE.pdf", names[i])
	}
	if err := errors.Join(checkColumn("--x", p.XColumn, columns), checkColumn("--y", p.YColumn, columns), p.CheckFont()); err != nil {
		return badInput(err)
	}
	format, isPicture := charts.FormatOf(*p.path)
	switch {
	case p.Bare && p.Title != nil:
		return usagef("--bare leaves the title out; give --bare or --title")
	case isPicture && format != charts.PDF && len(p.wanted()) > 1:
		return usagef("a %s file holds one plot; choose one, or write to a folder or a .pdf file", format)
	case isPicture:
		return prepareFile("--out", *p.path)
	case p.given() && p.namesFile():
		return usagef("--out needs a folder, or a .pdf, .svg or .png file, and %s is neither; for a folder of that name, end it with /", units.Quote(*p.path))
	}
	return p.outDir.make()
}

func checkColumn(flag, name string, columns []string) error {
	if name == "" || slices.Contains(columns, name) {
		return nil
	}
	hint := ""
	if near, ok := suggest.Nearest(name, columns); ok {
		hint = " Did you mean `" + near + "`?"
	}
	return fmt.Errorf("%s: the CSV has no column %s.%s Its columns are %s", flag, units.Quote(name), hint, strings.Join(columns, ", "))
}

// wanted names the plots that the flags ask for, or is empty for all. A folder gets the plot of two columns beside the usual ones.
func (p *plotDir) wanted() []string {
	if p.hasColumns() && (len(p.chosen) > 0 || !p.isFolder()) {
		return append([]string{charts.ColumnsName}, p.chosen...)
	}
	return p.chosen
}

// choose keeps the plots that are wanted. One that is asked for by name is drawn even if it is all zero.
func (p *plotDir) choose(all []charts.Chart) (chosen []charts.Chart, err error) {
	if len(p.wanted()) == 0 || len(all) == 0 {
		return all, nil
	}
	for _, name := range p.wanted() {
		i := slices.IndexFunc(all, func(c charts.Chart) bool { return c.Name == name })
		if i < 0 {
			return nil, usagef("--plot: these runs have nothing to draw in %s; use %s", name, suggest.Or(namesOf(all)))
		}
		all[i].AllZero = false
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}

func namesOf(all []charts.Chart) (names []string) {
	for _, c := range all {
		names = append(names, c.Name)
	}
	return names
}

// write puts a table and the plots in the folder, or only plots in the file.
func (p *plotDir) write(ctx context.Context, env *env, name string, table func(io.Writer) error, all []charts.Chart) error {
	tablePath := filepath.Join(*p.path, name)
	if p.isFolder() {
		if err := atomicfile.Write(tablePath, table); err != nil {
			return err
		}
	}
	all, err := p.choose(all)
	if err != nil {
		return err
	}
	drawn := slices.DeleteFunc(slices.Clone(all), func(c charts.Chart) bool { return c.AllZero })
	format, _ := charts.FormatOf(*p.path)
	var wrote string
	switch {
	case p.isFolder() && len(drawn) == 0:
		wrote = tablePath
	case p.isFolder():
		err, wrote = charts.Write(ctx, *p.path, all), fmt.Sprintf("%s and %d plots beside it", tablePath, len(drawn))
		if len(drawn) == 1 {
			wrote = tablePath + " and a plot beside it"
		}
	case len(drawn) == 0:
		return usagef("--out: there is no plot to write")
	case len(drawn) == 1:
		err, wrote = charts.WriteFile(*p.path, drawn...), *p.path
	case format == charts.PDF:
		err, wrote = charts.WriteFile(*p.path, drawn...), *p.path+", with a page for each of: "+strings.Join(namesOf(drawn), ", ")
	default:
		wrote = fmt.Sprintf("%s, with the plot %s alone; the others are: %s", *p.path, drawn[0].Name, strings.Join(namesOf(drawn[1:]), ", "))
		drawn = drawn[:1]
		err = charts.WriteFile(*p.path, drawn...)
	}
	if err != nil {
		return err
	}
	p.remark(env, format, all, drawn)
	env.note("wrote %s", wrote)
	return nil
}

// remark says what the pictures do not.
func (p *plotDir) remark(env *env, format charts.Format, all, drawn []charts.Chart) {
	var warnings []string
	for _, c := range drawn {
		for _, w := range c.Warnings(format) {
			if !slices.Contains(warnings, w) {
				warnings = append(warnings, w)
			}
		}
		if p.Bare {
			env.note("caption of %s: %s", c.Name, plain.Text(c.Caption()))
		}
	}
	env.warn(warnings...)
	if zero := namesOf(slices.DeleteFunc(all, func(c charts.Chart) bool { return !c.AllZero })); len(zero) > 0 {
		env.note("not drawn, as all its figures are 0: %s", strings.Join(zero, ", "))
	}
}
