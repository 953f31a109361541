package dumptest

import (
	"maps"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// Field returns a sampled dump of a job that the import was tuned on, such as field/sql-join, as it
// ran aligned or unaligned. It holds the first and the last reading of the recording.
func Field(t testing.TB, job, variant string) (now, earlier Replies) {
	t.Helper()
	return Recorded(t, filepath.Join(Dir(), "..", job), variant)
}

// Recorded is Field for a job's path, without its extension.
func Recorded(t testing.TB, job, variant string) (now, earlier Replies) {
	t.Helper()
	var file struct {
		Clusters map[string]struct {
			Rest     Replies
			Readings []Replies
		}
	}
	Decode(t, job+".json.gz", &file)
	cluster := file.Clusters[variant]
	earlier, now = cluster.Readings[0], cluster.Readings[len(cluster.Readings)-1]
	earlier.sumMetrics()
	now.sumMetrics()
	maps.Copy(now, cluster.Rest)
	return now, earlier
}

// sumMetrics adds Flink's reply about all subtasks of each vertex, which it makes
// from the metrics of the single subtasks.
func (r Replies) sumMetrics() {
	sums := Replies{}
	for path, reply := range r {
		vertex, ok := strings.CutSuffix(path, "/metrics")
		if !ok || !strings.Contains(path, "/vertices/") {
			continue
		}
		byName, list := map[string]Object{}, []any{}
		for _, metric := range Items(Object{"": reply}, "") {
			_, name, _ := strings.Cut(metric["id"].(string), ".")
			x, err := strconv.ParseFloat(metric["value"].(string), 64)
			if err != nil || metric["value"] == "NaN" {
				continue
			}
			if byName[name] == nil {
				byName[name] = Object{"id": name, "min": x, "max": x, "sum": 0.0}
				list = append(list, byName[name])
			}
			all := byName[name]
			all["min"], all["max"], all["sum"] = min(all["min"].(float64), x), max(all["max"].(float64), x), all["sum"].(float64)+x
		}
		sums[vertex+"/subtasks/metrics"] = list
	}
	maps.Copy(r, sums)
}
