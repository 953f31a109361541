package flinkconf

import (
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/text/problem"
)

// A part is the settings that a file gives to one of Flink's processes. Each
// process reads only some options: debloating that is turned on for the JobManager
// alone, or in a job that is sent to a running cluster, stays off.
type part struct {
	to       process
	settings []Setting
}

// process is who gets a part. Where two set an option, the later in this list wins.
type process int

const (
	wholeCluster process = iota // every process, or one whose role the file does not show
	taskManager
	jobManager
	sessionJob // the client of a job for a cluster that is running already
)

func (p process) reads(o *Option) bool {
	// The JobManager places the subtasks, whatever the key's first word says.
	ofTaskManager := strings.HasPrefix(o.Key, "taskmanager.") && o.Key != KeyBalance
	switch p {
	case taskManager: // it configures a job's state backend from its own options too
		return ofTaskManager || strings.HasPrefix(o.KeyIn(Oldest), "state.")
	case jobManager:
		return !ofTaskManager
	case sessionJob:
		return o.Scope == JobScope
	}
	return true
}

// combine joins the parts, without the settings that go to a process that does
// not read them. A JobManager keeps the TaskManagers' options if the file has no
// TaskManager, since on YARN and native Kubernetes it hands them on.
func combine(parts []part, problems *problem.List) []Setting {
	slices.SortStableFunc(parts, func(a, b part) int { return int(a.to - b.to) })
	var present [sessionJob + 1]bool
	for _, p := range parts {
		present[p.to] = true
	}
	misplaced := func(to process, o *Option) string {
		switch {
		case to.reads(o):
		case to == sessionJob:
			return "it is read when the cluster starts, so a session job or a SQL SET cannot change it; set it in the cluster's configuration"
		case to == jobManager && present[taskManager]:
			return "only a TaskManager reads it, and this is the JobManager's configuration; set it for the TaskManagers"
		case to == taskManager && (present[jobManager] || present[sessionJob]):
			return "a TaskManager does not read it; set it for the JobManager, or where the job is submitted"
		}
		return ""
	}

	// Files repeat one block of options for each process. That deserves no warning.
	var kept []Setting
	inEffect := map[string]string{}
	for _, p := range parts {
		for _, s := range p.settings {
			o := byKey[s.Key]
			if value, set := inEffect[s.Key]; (!set || value != s.Value.Text) && (o == nil || misplaced(p.to, o) == "") {
				kept, inEffect[s.Key] = append(kept, s), s.Value.Text
			}
		}
	}
	for _, p := range parts {
		for _, s := range p.settings {
			if o := byKey[s.Key]; o != nil && misplaced(p.to, o) != "" && inEffect[s.Key] != s.Value.Text {
				problems.Warnf(s.Pos, "%s has no effect here: %s", s.Key, misplaced(p.to, o))
			}
		}
	}
	if tooMany(kept, problems) {
		return nil
	}
	return kept
}

// processNamed tells a process from the words of a command, or else from a name.
func processNamed(texts ...string) process {
	for _, text := range texts {
		text = lettersOnly(text)
		has := func(word string) bool { return strings.Contains(text, word) }
		switch {
		case has("taskmanager") && !has("jobmanager"):
			return taskManager
		case has("jobmanager") && !has("taskmanager"), has("standalonejob"):
			return jobManager
		case has("sqlclient"), has("sqlgateway"):
			return sessionJob
		}
	}
	return wholeCluster
}

// lettersOnly makes flinkConfiguration, flink_configuration and FLINK-CONFIGURATION equal.
func lettersOnly(text string) string {
	return strings.Map(func(r rune) rune {
		if r < 'a' || r > 'z' {
			return -1
		}
		return r
	}, strings.ToLower(text))
}
