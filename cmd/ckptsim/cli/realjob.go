package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/importer/jmlog"
	"github.com/ckptsim/ckptsim/internal/importer/rest"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// realJob is what the operands of import and history name: a cluster or saved replies, and any logs.
type realJob struct {
	address rest.Address
	client  *rest.Client // nil without a URL
	files   []dump.File
	logs    jmlog.Reader
}

func (in *realJob) name() string {
	if in.client != nil {
		return in.address.String()
	}
	return dump.Names(in.files)
}

func (in *realJob) clusterError(err error) error {
	if err = fmt.Errorf("%s: %w", in.address, err); errors.Is(err, dump.ErrWhichJob) {
		return badInput(err)
	}
	return err
}

func isClusterAddress(operand string) bool {
	_, err := os.Stat(operand)
	return err != nil && rest.IsAddress(operand)
}

// open reads the files. It sends no request yet.
func (f importFlags) open(ctx context.Context, env *env) (*realJob, error) {
	const oneURL = "give one URL, or else only files; only a JobManager's log can go with a URL"
	in := &realJob{}
	paths := slices.DeleteFunc(slices.Clone(f.set.Args()), isClusterAddress)
	switch urls := f.set.NArg() - len(paths); {
	case urls > 1:
		return nil, usagef(oneURL)
	case urls == 1:
		var err error
		in.address, err = rest.ParseAddress(f.set.Arg(slices.IndexFunc(f.set.Args(), isClusterAddress)))
		options, optionsErr := f.connection(env)
		if err := errors.Join(err, optionsErr); err != nil {
			return nil, badInput(err)
		}
		in.client = rest.NewClient(in.address, options)
	default:
		if i := slices.IndexFunc(clusterFlags, f.set.Changed); i >= 0 {
			return nil, usagef("--%s and the other flags of a connection are for a running job; give its URL, as in http://localhost:8081", clusterFlags[i])
		}
	}
	for _, path := range paths {
		if err := in.read(ctx, env, path, f.set.NArg() > 1); err != nil {
			return nil, err
		}
	}
	if in.client != nil && len(in.files) > 0 {
		return nil, usagef(oneURL)
	}
	if *f.sample > 0 {
		env.note("Sampling for at least %s.", units.Duration(*f.sample))
	}
	return in, nil
}

// read streams a log, and keeps any other file whole.
func (in *realJob) read(ctx context.Context, env *env, path string, amongOthers bool) error {
	name, file, err := env.open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	r := bufio.NewReaderSize(file, jmlog.HeadSize)
	head, err := r.Peek(jmlog.HeadSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return unreadable(name, err)
	}
	if jmlog.IsLog(head) || len(head) == 0 && amongOthers { // a log that has just been rotated is empty
		if err := in.logs.Read(ctx, name, r); ctx.Err() == nil {
			return badInput(err)
		}
		return ctx.Err()
	}
	room := dump.MaxSize
	for _, f := range in.files {
		room -= len(f.Data)
	}
	data, err := io.ReadAll(io.LimitReader(r, int64(room)+1))
	if err != nil {
		return unreadable(name, err)
	} else if len(data) > room {
		return usagef("%s: it is past the limit of %s for all files together", name, units.Size(dump.MaxSize))
	}
	in.files = append(in.files, dump.File{Name: name, Data: data})
	return nil
}

// dump reads all about one job, and saves it if --save asks.
func (f importFlags) dump(ctx context.Context, in *realJob) (d *dump.Dump, err error) {
	logged := in.logs.Histories()
	switch {
	case in.client != nil:
		if d, err = in.client.Read(ctx, *f.job, *f.sample); err != nil {
			return nil, in.clusterError(err)
		}
	case len(in.files) > 0:
		if d, err = dump.ReadFiles(ctx, *f.job, in.files...); err != nil {
			return nil, badInput(err)
		}
	case len(logged) > 0:
		return nil, usagef("a log does not hold the job's graph; add the cluster's URL or a dump, or read the log alone with `ckptsim history FILE`")
	default:
		return nil, usagef("%s It is not JSON either; give the cluster's URL, a dump, or replies saved from Flink's REST API", in.logs.Notes[0])
	}
	d.Notes = slices.Concat(d.Notes, in.logs.Notes, d.AddLog(logged))
	if *f.save != "" {
		err = d.Save(*f.save)
	}
	return d, err
}
