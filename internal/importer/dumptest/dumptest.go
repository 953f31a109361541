// Package dumptest lets tests edit the recorded dumps, and replay them from a
// local server.
package dumptest

import (
	"compress/gzip"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Object is a JSON object.
type Object = map[string]any

// Replies are Flink's replies by path.
type Replies map[string]any

// Dir is the folder of the recorded dumps.
func Dir() string {
	const dumps = "testdata/flink/tuned/probe-dumps"
	// A test runs in its package's folder, somewhere below the module's root.
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, dumps)); err == nil {
			break
		}
	}
	return filepath.Join(dir, dumps)
}

// Load reads a recorded dump, such as slow-keyed.aligned.
func Load(t testing.TB, name string) Replies {
	t.Helper()
	var file struct{ Rest Replies }
	Decode(t, filepath.Join(Dir(), name+".json.gz"), &file)
	return file.Rest
}

// Decode reads gzipped JSON.
func Decode[T any](t testing.TB, path string, into *T) {
	t.Helper()
	f, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	r, err := gzip.NewReader(f)
	if err == nil {
		err = json.NewDecoder(r).Decode(into)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// JSON is the dump's file, with any earlier sample.
func (r Replies) JSON(earlier ...Replies) []byte {
	file := Object{"rest": r}
	for _, e := range earlier {
		file["earlier"] = Object{"rest": e}
	}
	data, err := json.Marshal(file)
	if err != nil {
		panic(err)
	}
	return data
}

// ID is the job's.
func (r Replies) ID() string { return Items(r["/jobs/overview"], "jobs")[0]["jid"].(string) }

// Job returns the reply to a path below the job's.
func (r Replies) Job(path string) Object { return r["/jobs/"+r.ID()+path].(Object) }

// Vertex returns the job's entry for a vertex, by its position.
func (r Replies) Vertex(v int) Object { return Items(r.Job(""), "vertices")[v] }

// VertexPath is the path of a vertex's subtasks.
func (r Replies) VertexPath(v int) string {
	return "/jobs/" + r.ID() + "/vertices/" + r.Vertex(v)["id"].(string)
}

// Subtasks returns the subtasks of a vertex.
func (r Replies) Subtasks(v int) []Object { return Items(r[r.VertexPath(v)], "subtasks") }

// Items returns the objects in a list under key.
func Items(object any, key string) (items []Object) {
	for _, item := range object.(Object)[key].([]any) {
		items = append(items, item.(Object))
	}
	return items
}

// Drop removes the replies whose path contains part.
func (r Replies) Drop(part string) {
	for path := range r {
		if strings.Contains(path, part) {
			delete(r, path)
		}
	}
}

// Each calls edit on every object that has key, at any depth.
func (r Replies) Each(key string, edit func(Object)) { walk(Object(r), key, edit) }

func walk(node any, key string, edit func(Object)) {
	switch node := node.(type) {
	case Object:
		for _, child := range node {
			walk(child, key, edit)
		}
		if _, ok := node[key]; ok {
			edit(node)
		}
	case []any:
		for _, child := range node {
			walk(child, key, edit)
		}
	}
}

// Scale multiplies some of an object's values, where they are numbers.
func Scale(o Object, factor float64, keys ...string) {
	for _, key := range keys {
		if x, ok := o[key].(float64); ok {
			o[key] = x * factor
		}
	}
}

// Counters are the keys of a subtask's metrics that grow with time.
var Counters = []string{
	"read-records", "read-bytes", "write-records", "write-bytes",
	"accumulated-busy-time", "accumulated-idle-time", "accumulated-backpressured-time",
}

// ServeHTTP answers as Flink does.
func (r Replies) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	path := request.URL.Path
	if metrics := request.URL.Query().Get("get"); metrics != "" {
		path += "?get=" + metrics
	}
	reply, ok := r[path]
	if !ok {
		w.WriteHeader(http.StatusNotFound)
		reply = Object{"errors": []string{"Not found: " + path}}
	}
	_ = json.NewEncoder(w).Encode(reply) // the client may have left
}
