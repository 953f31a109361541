package importer

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/ckptsim/ckptsim/internal/scenario/flinkconf"
	"github.com/ckptsim/ckptsim/internal/scenario/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/layout"
	"github.com/ckptsim/ckptsim/internal/text/plain"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

const legend = `# Imported from Flink. The comment after a value says how well it is known:
#   measured  read from Flink, or worked out from its counters
#   guessed   Flink does not tell; correct it if you know better
#   default   not from the job
`

// page is a scenario's text. It is written by hand, as no encoder lines comments up.
type page struct{ bytes.Buffer }

// line writes a key and its value, if it has a mark.
func (p *page) line(key, value string, mark mark) {
	const commentColumn = 30
	if mark != "" {
		fmt.Fprintf(p, "%-*s  # %s\n", commentColumn, key+": "+value, plain.Text(string(mark)))
	}
}

func (j *job) write() []byte {
	var p page
	p.WriteString(legend)
	for _, note := range j.notes {
		p.WriteString("#\n")
		for line := range strings.Lines(layout.Paragraph("  ", note)) {
			p.WriteString("# " + strings.TrimLeft(line, " "))
		}
	}
	fmt.Fprintf(&p, "format: 1\nname: %s\n", text(cmp.Or(slug(j.Job.Name), "imported")))
	fmt.Fprintf(&p, "description: %s\n", text(fmt.Sprintf("Flink job %s, %.200s", j.Job.ID, j.Job.Name)))
	p.line("flink-version", strconv.Quote(j.version.value.String()), j.version.mark)
	p.line("duration", units.ExactDuration(j.duration.value), j.duration.mark)

	p.WriteString("\ncluster:\n")
	p.line("  taskmanagers", strconv.Itoa(j.taskManagers.value), j.taskManagers.mark)
	if j.taskManagers.value > 1 {
		p.line("  network", "{bandwidth: unlimited}", byDefault("Flink does not measure its network"))
	}
	p.WriteString("  storage:\n")
	p.line("    latency", duration(j.latency.value), j.latency.mark)
	p.line("    bandwidth", bandwidth(j.bandwidth.value), j.bandwidth.mark)

	p.WriteString("\n# The other options are at Flink's defaults, unless the job's code sets them, which Flink hides.\nconfig:\n")
	for _, o := range flinkconf.Options() {
		p.line("  "+o.Key, j.options[o].value.String(), j.options[o].mark)
	}
	p.WriteString("\nvertices:")
	for _, v := range j.vertices {
		j.writeVertex(&p, v)
	}
	return p.Bytes()
}

func (j *job) writeVertex(p *page, v *vertex) {
	fmt.Fprintf(p, "\n  - name: %s\n", text(v.name))
	if v.label != v.name && v.label != "" {
		// The labels may take up half of the largest scenario, at four bytes a character.
		label, room := v.label, yamlfile.MaxSize/2/4/len(j.vertices)
		if utf8.RuneCountInString(label) > room {
			label = fmt.Sprintf("%.*s...", room, label)
		}
		fmt.Fprintf(p, "    label: %s\n", text(label))
	}
	p.line("    parallelism", strconv.Itoa(len(v.subtasks)), measured(""))
	p.line("    rate", rate(v.rate.value), v.rate.mark)
	p.line("    backlog", number(math.Round(v.backlog.value), 3), v.backlog.mark)
	p.line("    cost", perSubtask(v.cost.value, func(cost seconds) string {
		if v.scalesCost {
			cost *= j.costScale
		}
		return duration(max(cost, 1e-9))
	}), v.cost.mark)
	p.line("    selectivity", number(v.selectivity.value, 3), v.selectivity.mark)
	if w := v.window; w != nil {
		p.WriteString("    window:\n")
		p.line("      every", duration(w.every), measured("the slow checkpoints end at this period, as behind a burst"))
		p.line("      records", number(math.Round(w.records), 3), guessed("all of a period's output"))
		p.line("      interruptible", strconv.FormatBool(w.interruptible), guessed("by its name: SQL's windows are, and others are not"))
	}
	p.line("    record-size", units.ExactSize(model.Bytes(v.recordSize.value)), v.recordSize.mark)
	if v.changed.mark == "" {
		p.line("    state", size(v.state.value), v.state.mark)
	} else {
		p.WriteString("    state:\n")
		p.line("      total", size(v.state.value), v.state.mark)
		p.line("      changed", bandwidth(v.changed.value), v.changed.mark)
	}
	p.line("    sync", perSubtask(v.sync.value, duration), v.sync.mark)
	if !v.isSource() {
		p.WriteString("    inputs:\n")
	}
	for _, e := range v.inputs {
		fmt.Fprintf(p, "      - from: %s\n", text(e.from.name))
		p.line("        partition", string(e.partition.value), e.partition.mark)
		p.line("        weights", perSubtask(e.weights.value, func(w float64) string { return number(math.Round(10*w)/10, 4) }), e.weights.mark)
		p.line("        unaligned", strconv.FormatBool(e.unaligned.value), e.unaligned.mark)
	}
}

var (
	plainWord = regexp.MustCompile(`^\pL[\pL\pN_-]*$`)
	yamlWord  = regexp.MustCompile(`(?i)^(null|true|false|yes|no|on|off|y|n)$`)
)

// text keeps Flink's names text. Go's escapes are all YAML's too.
func text(s string) string {
	if plainWord.MatchString(s) && !yamlWord.MatchString(s) {
		return s
	}
	return strconv.Quote(s)
}

func perSubtask(values []float64, spell func(float64) string) string {
	if len(values) == 1 {
		return spell(values[0])
	}
	return "[" + strings.Join(mapped(values, spell), ", ") + "]"
}

func number(x float64, digits int) string {
	return strconv.FormatFloat(units.Round(x, digits), 'f', -1, 64)
}

func rate(r float64) string {
	if math.IsInf(r, 1) {
		return "unlimited"
	}
	return number(min(r, 1e12), 4)
}

// duration, size and bandwidth give the three digits that a measurement deserves.
func duration(s seconds) string {
	return inUnit(float64(toDuration(s)), 1000, "ns", "us", "ms", "s")
}

func size(bytes float64) string { return inUnit(math.Round(bytes), 1024, "b", "kb", "mb", "gb", "tb") }

func bandwidth(b float64) string { return size(clamp(b, 1, 1e12)) + "/s" }

func inUnit(x, step float64, names ...string) string {
	for x >= step && len(names) > 1 {
		x, names = x/step, names[1:]
	}
	return number(x, 3) + names[0]
}
