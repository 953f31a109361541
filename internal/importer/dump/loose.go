package dump

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"html"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// looseReply is a reply that was saved alone, as from a browser. It does not say
// what was asked for, so its fields must tell.
type looseReply struct {
	file string
	data json.RawMessage
	fields
}

// A reply that has all of a kind's fields is the one to its path. JOB stands for the job's.
var kinds = []struct {
	fields []string
	path   string
}{
	{[]string{"flink-version"}, "/config"},
	{[]string{"taskmanagers"}, taskManagersPath},
	{[]string{"execution-config"}, "JOB/config"},
	{[]string{"plan"}, "JOB/plan"},
	{[]string{"exceptionHistory"}, "JOB/exceptions"},
	{[]string{"counts", "history"}, "JOB/checkpoints"},
	{[]string{"mode", "interval"}, "JOB/checkpoints/config"},
}

// The replies that are about one vertex or one checkpoint.
func (l looseReply) isSubtasks() bool { return l.has("id", "parallelism", "subtasks") }
func (l looseReply) isAcks() bool     { return l.has("id", "num_subtasks", "subtasks") }
func (l looseReply) isDetails() bool  { return l.has("id", "tasks", "trigger_timestamp") }

func (l looseReply) path(job string) string {
	for _, kind := range kinds {
		if l.has(kind.fields...) {
			return strings.Replace(kind.path, "JOB", "/jobs/"+job, 1)
		}
	}
	return ""
}

// addList takes in a JSON array, which is the cluster's options or some metrics.
func (c *collection) addList(file string, data []byte, settings []Setting) {
	if len(settings) == 0 {
		c.skip(file, "it is an empty list")
		return
	}
	if settings[0].Key == "" {
		c.skip(file, "it does not say whose metrics it holds")
		return
	}
	c.bundles = append(c.bundles, bundle{now: replies{settingsPath: data}})
}

func (c *collection) addReply(file string, data []byte, top fields) error {
	l := looseReply{file, data, top}
	switch id := l.text("jid"); {
	case l.has("vertices") && validID.MatchString(id):
		c.bundles = append(c.bundles, bundle{now: replies{"/jobs/" + id: data}})
	case l.path("") != "" || l.isSubtasks() || l.isAcks() || l.isDetails():
		c.loose = append(c.loose, l)
	case l.has("errors"):
		c.skip(file, "it is an error message of Flink's")
	case l.has("end-timestamp"):
		c.skip(file, "it does not say which vertex it is of")
	case l.has("jobs") || l.has("jid") || l.has("id") || l.has("slots-total"):
		c.skip(file, "it holds nothing that the import reads")
	default:
		return fmt.Errorf("it is JSON, but none of Flink's replies about a job; %s", whatIsRead)
	}
	return nil
}

func (c *collection) skip(file, why string) {
	c.notes = append(c.notes, fmt.Sprintf("%s was not used: %s.", file, why))
}

var (
	planLine = regexp.MustCompile(`(?:<br/>[ :]*[+:]- )`)
	// sqlOperator is one as the plan describes it, such as [2]:Calc(select=[a]).
	sqlOperator = regexp.MustCompile(`(?s)^\[(\d+)\]:(\w+)\(.*`)
)

// addJobsFromPlans lets a plan stand in for the job's own reply, if no file has that.
func (c *collection) addJobsFromPlans() {
	for _, l := range c.loose {
		var reply struct {
			Plan struct {
				Listed
				Nodes []struct {
					ID, Description string
					Parallelism     int
				}
			}
		}
		if !l.has("plan") || json.Unmarshal(l.data, &reply) != nil || !validID.MatchString(reply.Plan.ID) {
			continue
		}
		path, job := "/jobs/"+reply.Plan.ID, Job{Listed: reply.Plan.Listed}
		for _, node := range reply.Plan.Nodes {
			names := planLine.Split(strings.TrimSuffix(node.Description, "<br/>"), -1)
			for i, name := range names {
				names[i] = sqlOperator.ReplaceAllString(html.UnescapeString(name), "$2[$1]")
			}
			job.Vertices = append(job.Vertices, JobVertex{ID: node.ID, Name: strings.Join(names, " -> "), Parallelism: node.Parallelism})
		}
		if !slices.ContainsFunc(c.bundles, func(b bundle) bool { return b.now[path] != nil }) {
			c.bundles = append(c.bundles, bundle{now: replies{path: encode(job)}})
		}
	}
}

// age orders two replies to one request: by Flink's clock, or by the checkpoints so far.
func (l looseReply) age() Number {
	var reply struct {
		Now    Number
		Counts struct{ Total Number }
	}
	_ = json.Unmarshal(l.data, &reply) // most replies have neither
	return reply.Now + reply.Counts.Total
}

// jobID is empty for a reply that does not name its job.
func (l looseReply) jobID() string {
	var plan Listed
	_ = json.Unmarshal(l.fields["plan"], &plan)
	return cmp.Or(l.text("jid"), plan.ID)
}

// placeAboutJob gives their paths to the loose replies about a whole job or cluster.
func (c *collection) placeAboutJob(id string, now replies) {
	slices.SortStableFunc(c.loose, func(a, b looseReply) int { return cmp.Or(cmp.Compare(a.age(), b.age()), bytes.Compare(a.data, b.data)) })
	details := map[string]json.RawMessage{} // by the checkpoint's ID
	for _, l := range c.loose {
		if cmp.Or(l.jobID(), id) != id {
			c.skip(l.file, "it is of another job")
		} else if path := l.path(id); path != "" {
			now[path] = l.data
		} else if l.isDetails() {
			details[string(l.fields["id"])] = l.data
		}
	}
	// A checkpoint's details hold all that its line in the history does.
	if path := "/jobs/" + id + "/checkpoints"; now[path] == nil && len(details) > 0 {
		now[path] = encode(map[string][]json.RawMessage{"history": slices.Collect(maps.Values(details))}) // it is sorted when read
	}
}

// placeAboutVertices does the same for the others, once the job's vertices are known.
func (c *collection) placeAboutVertices(job *Job, now, earlier replies) {
	for _, l := range c.loose {
		switch {
		case l.isAcks():
			if vertex := c.vertexOf(l, job); vertex != "" {
				now[fmt.Sprintf("/jobs/%s/checkpoints/details/%s/subtasks/%s", job.ID, l.fields["id"], vertex)] = l.data
			} else {
				c.skip(l.file, "it does not say which vertex it is of; put the vertex's ID in its name")
			}
		case !l.isSubtasks():
		case slices.ContainsFunc(job.Vertices, func(v JobVertex) bool { return v.ID == l.text("id") }):
			path := "/jobs/" + job.ID + "/vertices/" + l.text("id")
			if now[path] != nil && earlier[path] == nil {
				earlier[path] = now[path]
			}
			now[path] = l.data
		default:
			c.skip(l.file, "it is of another job")
		}
	}
}

// vertexOf finds whose acknowledgements a reply holds: by the file's name, which a
// browser takes from the path; by the checkpoint's details; or by the parallelism.
func (c *collection) vertexOf(acks looseReply, job *Job) string {
	type totals struct {
		ID       Number `json:"id"`
		LastAck  Number `json:"latest_ack_timestamp"`
		Size     Number `json:"state_size"`
		Subtasks int    `json:"num_subtasks"`
	}
	var own totals
	if json.Unmarshal(acks.data, &own) != nil {
		return ""
	}
	detailed := map[string]bool{}
	for _, l := range c.loose {
		var tasks map[string]totals
		if l.isDetails() && json.Unmarshal(l.fields["tasks"], &tasks) == nil {
			for id, task := range tasks {
				detailed[id] = detailed[id] || task == own
			}
		}
	}
	for _, fits := range []func(JobVertex) bool{
		func(v JobVertex) bool { return strings.Contains(acks.file, v.ID) },
		func(v JobVertex) bool { return detailed[v.ID] },
		func(v JobVertex) bool { return v.Parallelism == own.Subtasks },
	} {
		if i := slices.IndexFunc(job.Vertices, fits); i >= 0 && !slices.ContainsFunc(job.Vertices[i+1:], fits) {
			return job.Vertices[i].ID
		}
	}
	return ""
}
