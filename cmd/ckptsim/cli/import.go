package cli

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/ckptsim/ckptsim/internal/importer"
	"github.com/ckptsim/ckptsim/internal/importer/rest"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

var importCommand = command{
	name:    "import",
	operand: "URL|FILE...",
	summary: "make the scenario of a real Flink job",
	help: `Prints the scenario of a job. What arithmetic cannot measure is fitted by simulation, and a comment
says of each value how well it is known. Standard error shows the simulation beside the real job.

The URL is that of the web UI of a cluster or a history server, or of a job's page in it. Only GET
requests are sent, and only to that address. A FILE is a dump, a history server's archive, or a
reply saved from the REST API; several are read as one job, in any order. A JobManager's log
beside them, or beside the URL, gives the scenario a longer history of the real job.`,
	examples: []string{
		"ckptsim import http://localhost:8081 > job.yaml",
		"ckptsim import http://localhost:8081 --job orders --sample 30s --save job.json.gz > job.yaml",
		"ckptsim import job.json.gz | ckptsim compare -",
		"ckptsim import job.json.gz --keep corrected.yaml > job.yaml",
		"ckptsim import job.json checkpoints.json config.json > job.yaml",
	},
	setup: func(flags *pflag.FlagSet) action {
		f := addImportFlags(flags)
		f.keep = pathFlag(flags, "keep", "keep your corrections to this earlier `SCENARIO`")
		return f.run
	},
}

func addImportFlags(flags *pflag.FlagSet) importFlags {
	return importFlags{
		set:     flags,
		job:     flags.String("job", "", "take the job with this `ID` or name, where there are several"),
		sample:  durationFlag(flags, "sample", "read the counters twice, `D` apart, for the current rates"),
		save:    pathFlag(flags, "save", "also write what was read, without secrets, to `DUMP`; gzipped if it ends in .gz"),
		headers: flags.StringArray("header", nil, "send `'NAME: VALUE'` with each request; may be repeated"),
		cookies: flags.StringArray("cookie", nil, "send the cookie `NAME=VALUE` with each request; may be repeated"),
		cacert:  pathFlag(flags, "cacert", "also trust the certificate authority in this PEM `FILE`"),
		cert:    pathFlag(flags, "cert", "show the client certificate in this PEM `FILE`"),
		key:     pathFlag(flags, "key", "the PEM `FILE` with its key, unless the certificate's has it"),
		timeout: durationFlag(flags, "timeout", "give each request `D` (default "+units.ExactDuration(rest.DefaultTimeout)+")"),
		detail:  detailFlag(flags),
	}
}

// clusterFlags are those that make no sense with files.
var clusterFlags = []string{"sample", "header", "cookie", "cacert", "cert", "key", "timeout"}

type importFlags struct {
	set               *pflag.FlagSet
	job, save, keep   *string
	cacert, cert, key *string
	sample, timeout   *time.Duration
	headers, cookies  *[]string
	detail            *model.Detail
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

func (f importFlags) run(ctx context.Context, env *env, _ string) error {
	options := importer.Options{Detail: *f.detail, Progress: func(share float64) { env.progress.update(1, 2, share) }}
	if *f.keep != "" {
		name, data, err := env.read(*f.keep, yamlfile.MaxSize)
		if err != nil {
			return err
		}
		options.Edited = &loader.File{Name: name, Data: data}
		if err := importer.CheckEdited(*options.Edited); err != nil { // before a sample's wait
			return badInput(err)
		}
	}
	in, err := f.open(ctx, env)
	if err != nil {
		return err
	}
	d, err := f.dump(ctx, in)
	if err != nil {
		return err
	}
	env.progress.update(0, 2, 1) // the bar's first half is the reading
	imported, err := options.Import(ctx, d)
	if err != nil {
		return usagef("%s: %w", in.name(), err)
	}
	_, _ = env.stdout.Write(imported.Scenario) // its error is kept for the end
	env.note("%s", strings.TrimSuffix(imported.Report(), "\n"))
	return nil
}

func (f importFlags) connection(env *env) (o rest.Options, err error) {
	const largestPEM = 4 << 20
	o.Timeout = *f.timeout
	o.Progress = func(share float64) { env.progress.update(0, 2, share) }
	if o.Header, err = rest.ParseHeaders(*f.headers); err != nil {
		return o, err
	}
	if err := rest.AddCookies(o.Header, *f.cookies); err != nil {
		return o, err
	}
	var pem [3][]byte
	for i, path := range []string{*f.cacert, *f.cert, *f.key} {
		if path != "" {
			if _, pem[i], err = env.read(path, largestPEM); err != nil {
				return o, err
			}
		}
	}
	o.TLS, err = rest.NewTLS(pem[0], pem[1], pem[2])
	return o, err
}
