package dump

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/ckptsim/ckptsim/internal/input/observed"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// MaxSize is the largest dump, packed or unpacked.
const MaxSize = 256 << 20

const format = 1

// File is a dump, a history server's archive, or one saved reply of Flink's.
type File struct {
	Name string
	Data []byte // plain or gzipped
}

// Read reads one job from one file's bytes. job is as for [Choose].
func Read(ctx context.Context, data []byte, job string) (*Dump, error) {
	var all collection
	if err := all.add(File{"the file", data}); err != nil {
		return nil, err
	}
	return all.read(ctx, job)
}

// ReadFiles reads one job from some files, in any order, and names them in its
// errors. Two readings of the job's counters make a sample.
func ReadFiles(ctx context.Context, job string, files ...File) (*Dump, error) {
	all, err := collect(files)
	if err != nil {
		return nil, err
	}
	d, err := all.read(ctx, job)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", Names(files), err)
	}
	return d, nil
}

func collect(files []File) (all collection, err error) {
	for _, f := range files {
		if err := all.add(f); err != nil {
			return all, fmt.Errorf("%s: %w", f.Name, err)
		}
	}
	return all, nil
}

// Names stands for some files in a message.
func Names(files []File) string {
	if len(files) == 1 {
		return files[0].Name
	}
	return fmt.Sprintf("the %d files", len(files))
}

// add takes in a file of any kind.
func (c *collection) add(f File) error {
	data, err := unpack(f.Data)
	if err != nil {
		return err
	}
	for _, value := range valuesIn(data) {
		if err := c.addValue(f.Name, value); err != nil {
			return err
		}
	}
	return nil
}

// valuesIn splits the replies that follow each other in one file, as curl writes those
// to several URLs. Any other text stays whole, so that an error can give its place.
func valuesIn(data []byte) (values []json.RawMessage) {
	const most = 10_000
	several := !json.Valid(data) // a large dump is not copied
	for d := json.NewDecoder(bytes.NewReader(data)); several && len(values) < most; {
		var value json.RawMessage
		if err := d.Decode(&value); errors.Is(err, io.EOF) && len(values) > 0 {
			return values
		} else if err != nil {
			break
		}
		values = append(values, value)
	}
	return []json.RawMessage{data}
}

func (c *collection) addValue(file string, data []byte) error {
	if settings := []Setting(nil); json.Unmarshal(data, &settings) == nil && settings != nil {
		c.addList(file, data, settings)
		return nil
	}
	var top fields
	if err := json.Unmarshal(data, &top); err != nil {
		return fmt.Errorf("it %s; %s", whyNotJSON(data, err), whatIsRead)
	}
	switch {
	case top.has("runs"):
		return fmt.Errorf("it is the result of a run; %s", whatIsRead)
	case top.has("rest") || top.has("format"):
		return c.addDump(top)
	case top.has("archive"):
		return c.addArchive(top["archive"])
	}
	return c.addReply(file, data, top)
}

const whatIsRead = "import reads replies saved from Flink's REST API, a history server's archive, or a dump from `ckptsim import URL --save DUMP`"

// fields are those of a JSON object.
type fields map[string]json.RawMessage

func (f fields) has(names ...string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return f[name] == nil })
}

// text is empty for a field that is missing, or is no string.
func (f fields) text(name string) (text string) {
	_ = json.Unmarshal(f[name], &text)
	return text
}

func (c *collection) addDump(top fields) error {
	if text, ok := top["format"]; ok {
		var n Number
		if _ = n.UnmarshalJSON(text); n > format {
			return fmt.Errorf("it has format %v, and this ckptsim reads format %d; use a newer ckptsim", n, format)
		} else if n != format {
			return fmt.Errorf("its format is %s, where a whole number from 1 belongs", units.Quote(string(text)))
		}
	}
	now, ok := repliesOf(top)
	if !ok {
		return fmt.Errorf(`it is JSON with no "rest" mapping; %s`, whatIsRead)
	}
	// The sample is {"rest": {PATH: REPLY}}, or just the inner mapping.
	var sample fields
	var earlier replies
	if top.has("earlier") && json.Unmarshal(top["earlier"], &sample) != nil {
		ok = false
	} else if earlier = replies(sample); sample.has("rest") {
		earlier, ok = repliesOf(sample)
	}
	if !ok {
		return errors.New(`its "earlier" sample is not a mapping from paths to replies`)
	}
	var logged []*observed.History
	if top.has("logged") && (json.Unmarshal(top["logged"], &logged) != nil || slices.ContainsFunc(logged, func(h *observed.History) bool { return !h.Valid() })) {
		return errors.New(`its "logged" is not as --save writes it; save the dump again`)
	}
	c.bundles = append(c.bundles, bundle{now.withMetricsJoined(), earlier.withMetricsJoined(), logged})
	return nil
}

// repliesOf reads {"rest": {PATH: REPLY}, "failed": [PATH]}.
func repliesOf(reading fields) (all replies, ok bool) {
	if json.Unmarshal(reading["rest"], &all) != nil || all == nil {
		return nil, false
	}
	var failed []string
	_ = json.Unmarshal(reading["failed"], &failed) // most dumps have none
	for _, path := range failed {
		all[path+failedSuffix] = json.RawMessage("true")
	}
	return all, true
}

// flinkJar gives the version, which an archive has only in the JobManager's class path.
var flinkJar = regexp.MustCompile(`flink-dist(?:_[\d.]+)?-(\d+\.\d+(?:\.\d+)?)`)

// addArchive reads the file that a JobManager leaves for the history server.
func (c *collection) addArchive(list json.RawMessage) error {
	var entries []struct{ Path, JSON string }
	if json.Unmarshal(list, &entries) != nil {
		return errors.New(`its "archive" is not a list of paths with their replies, as a history server's is`)
	}
	all := replies{}
	for _, e := range entries {
		all[e.Path] = json.RawMessage(e.JSON)
		if !strings.HasSuffix(e.Path, "/jobmanager/environment") {
			continue
		}
		if found := flinkJar.FindStringSubmatch(e.JSON); found != nil {
			all["/config"] = encode(Cluster{found[1]})
		}
	}
	c.bundles = append(c.bundles, bundle{now: all})
	return nil
}

func encode[T any](reply T) json.RawMessage {
	data, _ := json.Marshal(reply) // the package's own types cannot fail
	return data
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
