package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/ckptsim/ckptsim/internal/importer"
	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/importer/rest"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

var importCommand = command{
	name:    "import",
	operand: "URL|DUMP",
	summary: "make the scenario of a real Flink job",
	help: `Prints the scenario of a job, read from Flink's REST API or from a saved dump, plain or gzipped.
Each value is marked as measured, guessed or default. The scenario is then simulated, and standard
error shows its prediction beside what the job did.

The URL is that of Flink's web UI, or of a job's page in it. Only GET requests are sent, and only
to that address.`,
	examples: []string{
		"ckptsim import http://localhost:8081 > job.yaml",
		"ckptsim import http://localhost:8081 --job orders --sample 30s --save job.json.gz > job.yaml",
		"ckptsim import job.json.gz | ckptsim compare -",
	},
	setup: func(flags *pflag.FlagSet) action {
		f := importFlags{
			job:     flags.String("job", "", "import the job with this `ID` or name, where there are several"),
			sample:  durationFlag(flags, "sample", "read the counters twice, `D` apart, for the current rates"),
			save:    pathFlag(flags, "save", "also write what was read, without secrets, to `DUMP`; gzipped if it ends in .gz"),
			headers: flags.StringArray("header", nil, "send `'NAME: VALUE'` with each request; may be repeated"),
			timeout: durationFlag(flags, "timeout", "give each request `D` (default "+units.ExactDuration(rest.DefaultTimeout)+")"),
		}
		return f.run
	},
}

type importFlags struct {
	job, save       *string
	sample, timeout *time.Duration
	headers         *[]string
}

// durationFlag declares a flag for a time. It is 0 when it is not given.
func durationFlag(flags *pflag.FlagSet, name, usage string) *time.Duration {
	var d time.Duration
	flags.Func(name, usage, func(text string) (err error) {
		if d, err = units.ParseDuration(text); err == nil && d == 0 {
			return errors.New("it must be longer than 0")
		}
		return err
	})
	return &d
}

func (f importFlags) run(ctx context.Context, env *env, operand string) error {
	read := f.fromFile
	if _, err := os.Stat(operand); err != nil && rest.IsAddress(operand) {
		read = f.fromCluster
	}
	name, d, err := read(ctx, env, operand)
	if err != nil {
		return err
	}
	if *f.save != "" {
		if err := d.Save(*f.save); err != nil {
			return err
		}
	}
	imported, err := importer.Import(ctx, d)
	if err != nil {
		return usagef("%s: %w", name, err)
	}
	_, _ = env.stdout.Write(imported.Scenario) // its error is kept for the end
	env.note("%s", strings.TrimSuffix(imported.Report(), "\n"))
	return nil
}

func (f importFlags) fromFile(ctx context.Context, env *env, path string) (string, *dump.Dump, error) {
	if *f.sample > 0 || *f.timeout > 0 || len(*f.headers) > 0 {
		return "", nil, usagef("--sample, --header and --timeout are for a running job; give its URL, as in http://localhost:8081")
	}
	name, data, err := env.read(path, dump.MaxSize)
	if err != nil {
		return "", nil, err
	}
	d, err := dump.Read(ctx, data, *f.job)
	if err != nil {
		return "", nil, usagef("%s: %w", name, err)
	}
	return name, d, nil
}

func (f importFlags) fromCluster(ctx context.Context, env *env, url string) (string, *dump.Dump, error) {
	address, err := rest.ParseAddress(url)
	header, headerErr := rest.ParseHeaders(*f.headers)
	if err := errors.Join(err, headerErr); err != nil {
		return "", nil, badInput(err)
	}
	if *f.sample > 0 {
		env.note("Sampling for at least %s.", units.Duration(*f.sample))
	}
	d, err := rest.NewClient(address, rest.Options{Header: header, Timeout: cmp.Or(*f.timeout, rest.DefaultTimeout)}).Read(ctx, *f.job, *f.sample)
	if errors.Is(err, dump.ErrWhichJob) {
		return "", nil, usagef("%s: %w", address, err)
	} else if err != nil {
		return "", nil, fmt.Errorf("%s: %w", address, err)
	}
	return address.String(), d, nil
}
