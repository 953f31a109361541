package workbench

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/importer/jmlog"
	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/internal/input/observed"
	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
	"github.com/ckptsim/ckptsim/internal/lab"
	"github.com/ckptsim/ckptsim/internal/text/problem"
)

// opened is what some dropped files turn out to be.
type opened struct {
	Draft *draft `json:"draft,omitempty"`
	// Lab has the name and the text of a lab's file.
	Lab *draft `json:"lab,omitempty"`
	// Overrides are the modelled options that the config files set. The rest of those
	// files is dropped here, since it may hold secrets and the address is shared.
	Overrides []string `json:"overrides,omitempty"`
	// Jobs are the real ones for which the files have a history, and no scenario.
	Jobs []*observed.History `json:"jobs,omitempty"`
	// Notes are for the user.
	Notes []string `json:"notes,omitempty"`
}

// dropped sorts files by their kind.
type dropped struct {
	opened
	replies []dump.File
	logs    jmlog.Reader
}

// open reads files that were dropped together. The body has their bytes, one after another. The
// query has each one's name and size and, for a dump of several jobs, the job to take.
func (b *Bench) open(ctx context.Context, query url.Values, body []byte) ([]byte, error) {
	var files dropped
	names, sizes := query["name"], query["size"]
	if len(names) == 0 || len(names) != len(sizes) {
		return nil, errMalformed
	}
	for i, name := range names {
		size, err := strconv.Atoi(sizes[i])
		if err != nil || size < 0 || size > len(body) {
			return nil, errMalformed
		}
		if err := files.add(ctx, name, body[:size]); err != nil {
			return nil, err
		}
		body = body[size:]
	}
	if err := b.readRealJobs(ctx, &files, query.Get("job")); err != nil {
		return nil, err
	}
	if files.Lab != nil && (files.Draft != nil || files.Overrides != nil || files.Jobs != nil) {
		return nil, fmt.Errorf("%s is a lab, which has its own job; drop it by itself", files.Lab.Name)
	}
	return json.Marshal(files.opened)
}

// add tells a file's kind from its content.
func (d *dropped) add(ctx context.Context, name string, data []byte) error {
	if isLog(ctx, name, data) {
		return d.logs.Read(ctx, name, bytes.NewReader(data))
	}
	data, err := unpacked(data)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	var ignored problem.List // the reader of the file's kind finds them again
	text, isText := yamlfile.Text(name, data, &ignored)
	top := yamlfile.Read(name, data, &ignored)
	conf := flinkconf.ReadFile(name, data, &ignored)
	format := conf.Format
	start := strings.TrimSpace(text)
	isJSON := strings.HasPrefix(start, "{") || strings.HasPrefix(start, "[")

	switch {
	case lab.Meant(text):
		return only(&d.Lab, draft{Name: name, Text: text})
	case !isText && looksLikeDump(data), isJSON && (top.Get("jid") != nil || format != flinkconf.Scenario && format != flinkconf.Kubernetes):
		d.replies = append(d.replies, dump.File{Name: name, Data: data})
		return nil
	case format == flinkconf.Scenario, format == "" && strings.Contains(text, "vertices"):
		return only(&d.Draft, draft{Name: name, Text: text}) // the editor shows its errors
	}
	return d.readConfig(loader.File{Name: name, Data: data}, conf.Version != nil)
}

// only fills the place of a file of which the page shows one at a time.
func only(place **draft, d draft) error {
	if *place != nil {
		return fmt.Errorf("%s and %s each have a job, and the page shows one at a time; drop one of them", (*place).Name, d.Name)
	}
	*place = &d
	return nil
}

// unpacked undoes gzip, within a tighter limit than that of `ckptsim import`.
func unpacked(data []byte) ([]byte, error) {
	z, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return data, nil // it is not gzipped
	}
	if data, err = io.ReadAll(io.LimitReader(z, mostUnpacked+1)); len(data) > mostUnpacked {
		return nil, tooLarge("unpacked, it", mostUnpacked)
	}
	return data, err
}

// looksLikeDump is for a file that is too large to be YAML.
func looksLikeDump(data []byte) bool { return bytes.ContainsRune(data[:min(len(data), 16)], '{') }

// readConfig takes the values as the file sets them. What takes effect depends on the job that they are laid over.
func (d *dropped) readConfig(file loader.File, namesVersion bool) error {
	in, err := loader.Inspect(file, loader.Options{})
	if err != nil {
		return err
	}
	overrides := in.Base.Config.Overrides()
	if namesVersion {
		overrides = slices.Insert(overrides, 0, "flink-version="+strconv.Quote(in.Base.Version.String()))
	}
	if len(overrides) == 0 {
		return fmt.Errorf("%s is no scenario, dump, log or lab, and as a Flink config file it sets no option that is simulated", file.Name)
	}
	d.Overrides = append(d.Overrides, overrides...)
	d.Notes = append(d.Notes, fmt.Sprintf("These options of %s are laid over the job, and nothing else of it is kept:\n%s", file.Name, strings.Join(overrides, "\n")))
	if len(in.Warnings) > 0 {
		d.Notes = append(d.Notes, "About the file by itself:\n"+strings.Join(in.Warnings, "\n"))
	}
	return nil
}
