package main

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// samples are commands that together print each JSON key and CSV column.
var samples = []string{
	"run recovery --format json",
	"run checkpoint-expired --format json",
	"run catch-up --format json",
	"run wide --detail reduced --variant aligned --format json",
	"run recovery --format csv",
	"compare slow-keyed --seeds 2 --format json",
	"compare slow-keyed --format csv",
	"sweep slow-keyed --variant aligned --vary duration=30s",
	"evaluate slow-sink --seeds 2 --format json",
	"evaluate slow-sink --seeds 2 --format csv",
	"explain slow-keyed --format json",
	"explain checkpoint-expired --format json",
	"explain wide --detail reduced --variant aligned --format json",
	"advise slow-keyed --max-duration 1500ms --max-size 10mb --max-recovery 1h --format json",
	"advise restart-loop --set vertices.count.label=IcebergStreamWriter --forbid vertices,segment-size --format json",
	"advise slow-sync --max-duration 200ms --format json",
	"check scenarios/slow-keyed.yaml --format json",
	"list --format json",
	"lab --format json",
	"lab aligned-time --hint --format json",
	"lab aligned-time --answer wait=1 --format json",
	"lab timeout-b --solve --format json",
}

// checkOutputs compares names and types, since a later release may correct a figure.
// A command's samples count together, since a figure decides which keys one of them has.
func checkOutputs(c comparison, t *tally) error {
	then, now := map[field]bool{}, map[field]bool{}
	for _, sample := range samples {
		args := strings.Fields(sample)
		r := c.ask(c.old, args...)
		if !r.answered() {
			return fmt.Errorf("the release refuses `%s`; mend the samples in outputs.go\n%s", sample, r.stderr)
		}
		addFields(then, args[0], r.stdout)
		addFields(now, args[0], c.ask(c.today, args...).stdout)
	}
	for _, f := range slices.SortedFunc(maps.Keys(then), func(a, b field) int { return strings.Compare(a.what, b.what) }) {
		if c.shows(f.name) {
			t.require(now[f], lost(f.kind, f.what, f.name))
		}
	}
	return nil
}

// field is a JSON key or a CSV column. What has its command, its whole path and its type.
type field struct{ kind, name, what string }

func addFields(fields map[field]bool, command, output string) {
	var add func(name, path string, value any)
	add = func(name, path string, value any) {
		if value != nil && name != "" {
			fields[field{"JSON", name, fmt.Sprintf("%s in the JSON of %s, as a %T", path, command, value)}] = true
		}
		switch value := value.(type) {
		case map[string]any:
			for key, inner := range value {
				add(key, path+"."+key, inner)
			}
		case []any:
			for _, item := range value {
				add(name, path+"[]", item)
			}
		}
	}
	var value any
	if json.Unmarshal([]byte(output), &value) == nil {
		add("", "", value)
		return
	}
	header, _ := csv.NewReader(strings.NewReader(output)).Read() // no output has no columns
	for _, name := range header {
		fields[field{"column", name, fmt.Sprintf("the column %s of %s", name, command)}] = true
	}
}
