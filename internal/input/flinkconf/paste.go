package flinkconf

import "strings"

// Line is an option with the value that someone is to give it.
type Line struct {
	*Option
	Value string
}

// places are the comments that say where the lines under them must be set.
var places = map[Scope]string{
	JobScope:     "# Set when you submit the job: in its config, by -D or by a SQL SET. The job's code wins over these.",
	ClusterScope: "# Set in the cluster's config, and restart the cluster. A session job or a SQL SET cannot set these.",
}

// Paste is the text for a config file of some version of Flink. It groups the lines by where they
// must be set. It is empty for a version so old that no line can be trusted to work in it.
func Paste(version Version, lines []Line) string {
	if version.Before(Oldest) {
		return ""
	}
	var text strings.Builder
	for _, scope := range []Scope{JobScope, ClusterScope} {
		heading := places[scope] + "\n"
		for _, l := range lines {
			if l.Scope == scope {
				text.WriteString(heading + l.KeyIn(version) + ": " + l.Value + "\n")
				heading = ""
			}
		}
	}
	return text.String()
}
