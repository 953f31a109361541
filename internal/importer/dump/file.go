package dump

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/ckptsim/ckptsim/internal/text/units"
)

// MaxSize is the largest dump, packed or unpacked.
const MaxSize = 256 << 20

const format = 1

// replies are a file's replies by request path.
type replies map[string]json.RawMessage

func (r replies) Get(_ context.Context, path string) ([]byte, error) {
	if reply, ok := r[path]; ok {
		return reply, nil
	}
	return nil, fmt.Errorf("there is no reply to %s", path)
}

// Read reads a dump's file, plain or gzipped. job is as for [Choose].
func Read(ctx context.Context, data []byte, job string) (*Dump, error) {
	now, earlier, err := parse(data)
	if err != nil {
		return nil, err
	}
	jobs, err := now.jobs(ctx)
	if err != nil {
		return nil, err
	}
	id, err := Choose(jobs, job)
	if err != nil {
		return nil, err
	}
	var d Dump
	if d.Now, err = Take(ctx, now, id); err != nil {
		return nil, err
	}
	if len(earlier) > 0 {
		if d.Earlier, err = TakeCounters(ctx, earlier, id); err != nil {
			return nil, fmt.Errorf(`in its "earlier" sample, %w`, err)
		}
	}
	return &d, nil
}

// jobs are those that the file has, which may be fewer than its cluster listed.
func (r replies) jobs(ctx context.Context) (jobs []Listed, err error) {
	for _, path := range slices.Sorted(maps.Keys(r)) {
		if id, ok := strings.CutPrefix(path, "/jobs/"); ok && path != overviewPath && validID.MatchString(id) {
			job, err := need[Listed](ctx, r, path)
			if err != nil {
				return nil, err
			}
			jobs = append(jobs, Listed{id, job.Name, job.State})
		}
	}
	if len(jobs) == 0 {
		return nil, errors.New("it has no job: there is no reply to /jobs/ID")
	}
	return jobs, nil
}

func parse(data []byte) (now, earlier replies, err error) {
	if data, err = unpack(data); err != nil {
		return nil, nil, err
	}
	var top map[string]json.RawMessage
	if err := json.Unmarshal(data, &top); err != nil {
		return nil, nil, fmt.Errorf("it %s; %s", whyNotJSON(data, err), whatADumpIs)
	}
	if text, ok := top["format"]; ok {
		var n Number
		if _ = n.UnmarshalJSON(text); n > format {
			return nil, nil, fmt.Errorf("it has format %v, and this ckptsim reads format %d; use a newer ckptsim", n, format)
		} else if n != format {
			return nil, nil, fmt.Errorf("its format is %s, where a whole number from 1 belongs", units.Quote(string(text)))
		}
	}
	if json.Unmarshal(top["rest"], &now) != nil || now == nil {
		return nil, nil, fmt.Errorf("it is %s; %s", foreign(top), whatADumpIs)
	}
	if text, ok := top["earlier"]; ok {
		// The sample is {"rest": {PATH: REPLY}}, or just the inner mapping.
		if json.Unmarshal(text, &earlier) != nil || earlier["rest"] != nil && json.Unmarshal(earlier["rest"], &earlier) != nil {
			return nil, nil, errors.New(`its "earlier" sample is not a mapping from paths to replies`)
		}
	}
	return now, earlier, nil
}

const whatADumpIs = `a dump is JSON, {"rest": {PATH: REPLY}}, as ` + "`ckptsim import URL --save DUMP`" + ` writes it`

func foreign(top map[string]json.RawMessage) string {
	switch {
	case top["runs"] != nil:
		return "the result of a run"
	case top["jid"] != nil || top["jobs"] != nil || top["history"] != nil || top["plan"] != nil:
		return "a single reply of Flink's"
	}
	return `JSON with no "rest" mapping`
}

// unpack undoes gzip, and the byte order mark or UTF-16 of an editor or a shell.
func unpack(data []byte) ([]byte, error) {
	if len(data) <= MaxSize && bytes.HasPrefix(data, []byte("\x1f\x8b")) {
		r, err := gzip.NewReader(bytes.NewReader(data))
		if err == nil {
			data, err = io.ReadAll(io.LimitReader(r, MaxSize+1))
		}
		if errors.Is(err, io.ErrUnexpectedEOF) {
			return nil, errors.New("it is cut off: its gzip stream ends early; copy or save it again")
		} else if err != nil {
			return nil, fmt.Errorf("it is damaged (%w); copy or save it again", err)
		}
	}
	if len(data) > MaxSize {
		return nil, fmt.Errorf("it is past the limit of %s", units.Size(MaxSize))
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return data, err
}

// whyNotJSON ends a sentence about text that could not be decoded.
func whyNotJSON(data []byte, err error) string {
	text := bytes.TrimSpace(data)
	syntax, isSyntax := errors.AsType[*json.SyntaxError](err)
	mismatch, isMismatch := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case len(text) == 0:
		return "is empty"
	case text[0] == '<':
		return "is an HTML page, not JSON"
	case bytes.HasPrefix(text, []byte("PK\x03\x04")):
		return "is a zip archive, not JSON"
	case isMismatch && mismatch.Field != "":
		return fmt.Sprintf("is not Flink's: its %s is a JSON %.40s", mismatch.Field, mismatch.Value)
	case isMismatch:
		return fmt.Sprintf("is a JSON %.40s, not a mapping", mismatch.Value)
	case text[0] != '{' && text[0] != '[' && bytes.Contains(text, []byte("vertices:")):
		return "looks like a scenario, which `ckptsim run` takes as it is"
	case text[0] != '{' && text[0] != '[':
		return "is not JSON"
	case errors.Is(json.NewDecoder(bytes.NewReader(text)).Decode(new(json.RawMessage)), io.ErrUnexpectedEOF):
		return fmt.Sprintf("is cut off: its JSON ends early, after %s bytes", units.Count(int64(len(data))))
	case isSyntax:
		line := 1 + bytes.Count(data[:min(syntax.Offset, int64(len(data)))], []byte("\n"))
		return fmt.Sprintf("is not valid JSON at line %d, byte %d: %v", line, syntax.Offset, err)
	}
	return "is not valid JSON: " + err.Error()
}
