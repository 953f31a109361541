package cli

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/ckptsim/ckptsim/internal/lab"
	"github.com/ckptsim/ckptsim/internal/lab/class"
)

func (l *labFlags) handOut(ctx context.Context, env *env, labs []*lab.Lab, options lab.Options) error {
	name, data, err := env.read(*l.roster, class.MaxFileSize)
	if err != nil {
		return err
	}
	roster, err := class.ReadRoster(name, data, l.columns)
	if err != nil {
		return err
	}
	env.warn(roster.Warnings...)
	if err := l.out.make(); err != nil {
		return err
	}
	handouts, err := roster.Handouts(ctx, labs, l.hint, options, env.progress.update)
	if err != nil {
		return err
	}
	removed, err := handouts.Write(*l.out.path)
	if err != nil {
		return err
	}
	in := func(name string) string { return filepath.Join(*l.out.path, name) }
	if removed > 0 {
		env.note("handouts of an earlier roster, removed from %s: %d", in(class.EachFolder), removed)
	}
	env.note("students: %d, with seeds from %s\nto hand out: %s, or a file for each in %s\nto keep: %s and %s",
		roster.Len(), roster.Seeds, in(class.AllFile), in(class.EachFolder), in(class.KeyFile), in(class.KeyCSVFile))
	return nil
}

func (l *labFlags) markClass(ctx context.Context, env *env, labs []*lab.Lab, operand string, options lab.Options) error {
	name, data, err := env.read(*l.mark, class.MaxFileSize)
	if err != nil {
		return err
	}
	c, err := class.Read(name, data, labs, l.columns)
	if err == nil && labs[0].SharesNumber(operand) && !c.NamesItsLab() {
		err = fmt.Errorf("%s: no heading shows which lab this sheet is for; if it is for %s, give that name in place of %s", name, labs[0].Name, operand)
	}
	if err != nil {
		return withEdition(err, labs[0], operand)
	}
	env.warn(c.Warnings...)
	marks, err := c.Mark(ctx, options, env.progress.update)
	if err != nil {
		return err
	}
	if env.warn(marks.Warnings...); *l.format == formatCSV {
		return marks.WriteCSV(env.stdout)
	}
	return l.print(env, marks, func() { marks.Write(env.stdout) })
}
