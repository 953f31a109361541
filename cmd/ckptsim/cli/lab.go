package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/spf13/pflag"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/lab"
	"github.com/ckptsim/ckptsim/internal/lab/class"
	"github.com/ckptsim/ckptsim/internal/text/plain"
	"github.com/ckptsim/ckptsim/internal/text/suggest"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

var labCommand = command{
	name:    "lab",
	operand: "[NAME|FILE]",
	summary: "learn with exercises that mark themselves: predict, run, explain",
	help: `
Lists the labs, or poses one: by its name, its number, or a file of your own. A seed gives each
student their own numbers. Answers are marked by simulating; a wrong one has exit status 1, and is
told what it overlooked. In a tuning question, any setting that meets the goals is right.
For a class, --roster makes the handouts and a key, and --mark marks what a quiz exports:
one lab at a time, by the questions' ids in the headings.`,
	examples: []string{
		"ckptsim lab",
		"ckptsim lab aligned-time --seed 7",
		"ckptsim lab aligned-time --seed 7 --answer wait=4.4 --answer end-to-end=5.9s",
		"ckptsim lab aligned-time --seed 7 --scenario | ckptsim explain -",
		"ckptsim lab aligned-time --roster roster.csv --out week-1",
		"ckptsim lab --mark class.csv --format csv > marks.csv",
		"ckptsim lab my-lab.yaml --check",
	},
	names: lab.Names,
	setup: func(flags *pflag.FlagSet) action {
		l := &labFlags{flags: flags, seed: 1}
		flags.Func("seed", "draw the numbers from `SEED`: a number, or a student's id (default 1)", func(text string) (err error) {
			l.seed, err = lab.ParseSeed(text)
			return err
		})
		flags.BoolVar(&l.hint, "hint", false, "add a hint to each question")
		flags.StringArrayVar(&l.answers, "answer", nil, "mark the answer `ID=VALUE`; repeatable")
		offerBy(flags, "answer", questionsOf)
		flags.BoolVar(&l.solve, "solve", false, "show the working on paper, beside the simulated answers")
		flags.BoolVar(&l.scenario, "scenario", false, "print this seed's scenario, for run, explain or report")
		l.roster = pathFlag(flags, "roster", "make a handout for each student in the CSV `FILE`, and a key")
		l.out = outFlag(flags, "with --roster, write them to `DIR`")
		l.mark = pathFlag(flags, "mark", "mark a class: a CSV `FILE` with a seed and answers for each student")
		flags.Func("column", "say which column is the seed's or a question's, as `ID=HEADING`; repeatable", func(text string) error {
			mapping, err := class.ParseMapping(text)
			l.columns = append(l.columns, mapping)
			return err
		})
		flags.BoolVar(&l.source, "source", false, "print the lab's own file, to copy and edit")
		flags.BoolVar(&l.check, "check", false, "test a lab, or the whole course, on many seeds")
		l.seeds = countFlag(flags, "seeds", "with --check, try `N` seeds (default 50)")
		l.format = formatFlag(flags, formatTable, formatJSON, formatCSV)
		l.detail, l.maxEvents = detailFlag(flags), maxEventsFlag(flags)
		return l.run
	},
}

const checkedSeeds = 50

type labFlags struct {
	flags                                *pflag.FlagSet
	seed                                 uint64
	answers                              []string
	hint, solve, scenario, source, check bool
	detail                               *model.Detail
	columns                              []class.Mapping
	out                                  *outDir
	roster, mark, format                 *string
	seeds, maxEvents                     *int64
}

func (l *labFlags) run(ctx context.Context, env *env, operand string) error {
	err := l.vet(operand)
	if err == nil {
		err = l.dispatch(ctx, env, operand)
	}
	if errors.Is(err, errSaid) || errors.Is(err, model.ErrPolicy) || errors.As(err, new(outputError)) {
		return err
	}
	return badInput(err) // any other is a fault of the lab, the class or the command line
}

// vet refuses flags that contradict each other, or that would be passed over.
func (l *labFlags) vet(operand string) error {
	var modes []string
	for _, name := range []string{"answer", "solve", "scenario", "source", "roster", "mark", "check"} {
		if l.flags.Changed(name) {
			modes = append(modes, "--"+name)
		}
	}
	forClass := *l.mark != "" || *l.roster != ""
	many := l.check || forClass
	switch {
	case len(modes) > 1:
		return fmt.Errorf("%s and %s do different things; use one at a time", modes[0], modes[1])
	case operand == "" && !many && (len(modes) > 0 || l.hint):
		return fmt.Errorf("name a lab, as in `ckptsim lab %s`; `ckptsim lab` lists them", lab.Names()[0])
	case many && l.flags.Changed("seed"):
		return fmt.Errorf("%s takes many seeds, so --seed has no place; remove it", modes[0])
	case (*l.roster != "") != l.out.given():
		return errors.New("--roster FILE and --out DIR go together; give both")
	case len(l.columns) > 0 && !forClass:
		return errors.New("--column is for --mark and --roster")
	case *l.roster != "" && l.flags.Changed("format"):
		return errors.New("--roster writes pages to print; remove --format")
	case *l.seeds != 0 && !l.check:
		return errors.New("--seeds is for --check; did you mean `--seed`?")
	case *l.seeds > runs.MaxRuns:
		return fmt.Errorf("--seeds: the limit is %s", units.Count(runs.MaxRuns))
	case *l.format == formatCSV && *l.mark == "":
		return errors.New("--format csv is for --mark; use table or json")
	case *l.format == formatJSON && (l.scenario || l.source):
		return fmt.Errorf("%s prints YAML; remove --format", modes[0])
	case operand == "-" && (*l.mark == "-" || *l.roster == "-"):
		return fmt.Errorf("standard input can give the lab or %s, but not both", modes[0])
	}
	return nil
}

func (l *labFlags) dispatch(ctx context.Context, env *env, operand string) error {
	labs, err := readLabs(env, operand)
	var reduction atomic.Pointer[model.Reduction]
	options := lab.Options{MaxEvents: *l.maxEvents, Policies: env.policies, Detail: *l.detail, Reduced: reduction.Store}
	defer func() {
		if r := reduction.Load(); r != nil {
			env.note("%s", runs.ReductionNote(r))
		}
	}()
	switch {
	case err != nil:
		return err
	case l.check:
		return l.checkLabs(ctx, env, labs, options)
	case *l.roster != "":
		return l.handOut(ctx, env, labs, options)
	case *l.mark != "":
		return l.markClass(ctx, env, labs, operand, options)
	case operand == "":
		listing := lab.List()
		return l.print(env, listing, func() { listing.Write(env.stdout) })
	case l.source:
		_, err := env.stdout.Write(labs[0].Source)
		return err
	}
	exercise, err := labs[0].Exercise(l.seed, options)
	if err != nil {
		return err
	}
	env.warn(exercise.Warnings...)
	return l.work(ctx, env, exercise, operand)
}

func (l *labFlags) work(ctx context.Context, env *env, exercise *lab.Exercise, operand string) error {
	switch {
	case l.scenario:
		fmt.Fprint(env.stdout, plain.Lines(exercise.Scenario))
		return nil
	case l.solve:
		solution, err := exercise.Solve(ctx)
		if err != nil {
			return err
		}
		return l.print(env, solution, func() { solution.Write(env.stdout, operand) })
	case len(l.answers) == 0:
		sheet, err := exercise.Pose(ctx, l.hint)
		if err != nil {
			return err
		}
		return l.print(env, sheet, func() { sheet.Write(env.stdout, operand) })
	}
	answers, err := exercise.Lab.ParseAnswers(l.answers)
	if err != nil {
		return withEdition(fmt.Errorf("--answer: %w", err), exercise.Lab, operand)
	}
	marking, err := exercise.Mark(ctx, answers)
	if err != nil {
		return err
	}
	if err := l.print(env, marking, func() { marking.Write(env.stdout, operand) }); err != nil || marking.Passed {
		return err
	}
	return errSaid
}

func (l *labFlags) checkLabs(ctx context.Context, env *env, labs []*lab.Lab, options lab.Options) error {
	seeds := checkedSeeds
	if *l.seeds != 0 {
		seeds = int(*l.seeds)
	}
	checked, err := lab.Check(ctx, labs, seeds, options, env.progress.update)
	if err != nil {
		return err
	}
	for _, report := range checked.Labs {
		env.warn(report.Warnings...)
	}
	if err := l.print(env, checked, func() { checked.Write(env.stdout) }); err != nil || checked.Passed {
		return err
	}
	return errSaid
}

func (l *labFlags) print(env *env, document any, asText func()) error {
	if *l.format == formatJSON {
		return env.writeJSON(document)
	}
	asText()
	return nil
}

// readLabs returns the lab that operand names, or for none the whole course. A
// file wins over a built-in lab of the same name.
func readLabs(env *env, operand string) ([]*lab.Lab, error) {
	if operand == "" {
		return lab.Course(), nil
	}
	if info, err := os.Stat(operand); operand != "-" && (err != nil || info.IsDir()) {
		if l, ok := lab.Builtin(operand); ok {
			return []*lab.Lab{l}, nil
		}
		if os.IsNotExist(err) {
			mend := "`ckptsim lab` lists the built-in ones"
			if near, ok := suggest.Nearest(strings.TrimSuffix(filepath.Base(operand), filepath.Ext(operand)), lab.Names()); ok {
				mend = "did you mean `" + near + "`?"
			}
			for _, l := range lab.Course() {
				if l.Replaces(operand) {
					mend = l.EditionAdvice()
				}
			}
			return nil, fmt.Errorf("no file or built-in lab is named %q; %s", operand, mend)
		}
	}
	name, data, err := env.read(operand, lab.MaxFileSize)
	if err != nil {
		return nil, err
	}
	l, err := lab.Read(name, data)
	return []*lab.Lab{l}, err
}

// questionsOf gives the start of each --answer, for completion.
func questionsOf(env *env, operands []string) (starts []string) {
	if len(operands) == 0 || !canRead(operands[0]) {
		return nil
	}
	if labs, err := readLabs(env, operands[0]); err == nil {
		for _, id := range labs[0].IDs() {
			starts = append(starts, id+"=")
		}
	}
	return starts
}

// withEdition adds to an error about answers that they may be for another edition of the lab.
func withEdition(err error, l *lab.Lab, operand string) error {
	if !l.SharesNumber(operand) {
		return err
	}
	return fmt.Errorf("%w\n%s", err, l.EditionAdvice())
}
