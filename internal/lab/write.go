package lab

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ckptsim/ckptsim/internal/lab/formula"
	"github.com/ckptsim/ckptsim/internal/text/layout"
	"github.com/ckptsim/ckptsim/internal/text/plain"
	"github.com/ckptsim/ckptsim/internal/text/suggest"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

const indent = "   "

// passage is a drawing's line, which is indented, or else a list item or a paragraph.
var passage = regexp.MustCompile(`(?m)^- .*(?:\n  \S.*)*|^[ \t]+\S.*|^\S.*(?:\n(?:[^-\s]|-\S).*)*|^[ \t]*$`)

// writeProse wraps paragraphs and list items, and leaves drawings as they are.
func writeProse(w io.Writer, lead, prose string) {
	if prose == "" {
		return
	}
	for _, p := range passage.FindAllString(prose, -1) {
		switch item, listed := strings.CutPrefix(p, "- "); {
		case strings.TrimSpace(p) == "":
			fmt.Fprintln(w)
		case listed:
			fmt.Fprint(w, layout.Paragraph(lead+"- ", item))
		case strings.TrimLeft(p, " \t") != p:
			fmt.Fprintln(w, lead+plain.Text(p))
		default:
			fmt.Fprint(w, layout.Paragraph(lead, p))
		}
		lead = strings.Repeat(" ", len(lead))
	}
}

func (h Heading) write(w io.Writer) {
	title := strings.TrimSuffix(h.Lab+": "+h.Title, ": ")
	fmt.Fprint(w, layout.Paragraph("", fmt.Sprintf("%s (seed %d)", title, h.Seed)))
}

func writeLesson(w io.Writer, lesson string) {
	if lesson != "" {
		fmt.Fprint(w, "\nWhat to take away\n")
		writeProse(w, indent, lesson)
	}
}

// command is how the student asks for this exercise again. The lab is named as they named it.
func (h Heading) command(operand string) string {
	return fmt.Sprintf("ckptsim lab %s --seed %d", plain.ShellWord(operand), h.Seed)
}

func (h Heading) writeWaysToRun(w io.Writer, operand string) {
	fmt.Fprintf(w, "\nRun it, and see why:\n%s%s --scenario > job.yaml\n", indent, h.command(operand))
	for _, command := range []string{"compare job.yaml", "explain job.yaml", "report job.yaml --out job.html"} {
		fmt.Fprintf(w, "%sckptsim %s\n", indent, command)
	}
}

// Write prints the problem. Its commands name the lab as operand.
func (s *Sheet) Write(w io.Writer, operand string) {
	s.write(w)
	fmt.Fprintln(w)
	writeProse(w, "", s.Story)
	for _, e := range s.FlinkUI {
		fmt.Fprint(w, "\n", e.table)
	}
	for _, q := range s.Questions {
		q.write(w)
	}
	if len(s.Terms) > 0 {
		fmt.Fprint(w, "\nWords (`ckptsim primer` tells more)\n")
	}
	for _, t := range s.Terms {
		fmt.Fprint(w, layout.Paragraph(indent+t.Word+": ", t.Means))
	}
	fmt.Fprint(w, "\nPredict on paper first. Then mark an answer, or several; --hint nudges, and --solve tells:\n")
	fmt.Fprintf(w, "%s%s --answer %s=...\n", indent, s.command(operand), s.Questions[0].ID)
	s.writeWaysToRun(w, operand)
}

// Described reports whether the choices are listed with their meanings.
func (q Posed) Described() bool {
	return slices.ContainsFunc(q.Choices, func(c Choice) bool { return c.Means != "" })
}

func (q Posed) words() (words []string) {
	for _, c := range q.Choices {
		words = append(words, c.Word)
	}
	return words
}

// Heading is the question's id, and the form of its answer: "wait (in s, within 15%)".
func (q Posed) Heading() string {
	var terms []string
	if q.Unit != "" {
		terms = append(terms, "in "+q.Unit)
	}
	if q.Tolerance != "" {
		terms = append(terms, "within "+q.Tolerance)
	}
	if q.Range != nil {
		terms = append(terms, fmt.Sprintf("from %s to %s", q.Range.From, q.Range.To))
	}
	if q.Described() {
		terms = append(terms, "one word")
	} else if len(q.Choices) > 0 {
		terms = append(terms, suggest.Or(q.words()))
	}
	return q.ID + " (" + strings.Join(terms, ", ") + ")"
}

func (q Posed) write(w io.Writer) {
	fmt.Fprint(w, "\n", layout.Paragraph("", q.Heading()))
	writeProse(w, indent, q.Ask)
	for _, c := range q.Choices {
		if width := len(slices.MaxFunc(q.words(), func(a, b string) int { return len(a) - len(b) })); q.Described() {
			fmt.Fprint(w, layout.Paragraph(fmt.Sprintf("%s  %-*s  ", indent, width, c.Word), c.Means))
		}
	}
	for _, goal := range q.Goals {
		writeProse(w, indent+"Goal: ", goal)
	}
	writeProse(w, indent+"Hint: ", q.Hint)
}

// Write prints the verdicts.
func (m *Marking) Write(w io.Writer, operand string) {
	m.write(w)
	right := 0
	for _, mark := range m.Marks {
		verdict := "wrong"
		if mark.Right {
			verdict, right = "right", right+1
		}
		fmt.Fprint(w, "\n", layout.Paragraph("", fmt.Sprintf("%s = %s is %s: %s", mark.ID, mark.question.Spell(mark.Answer), verdict, sentence(mark.Verdict))))
		for _, feedback := range mark.Feedback {
			writeProse(w, indent, feedback)
		}
	}
	score := fmt.Sprintf("%d of %d right.", right, len(m.Marks)+len(m.Unanswered))
	if len(m.Unanswered) > 0 {
		score += " Still to answer: " + strings.Join(m.Unanswered, ", ") + "."
	}
	fmt.Fprint(w, "\n", layout.Paragraph("", score))
	writeLesson(w, m.Lesson)
	if m.Passed && len(m.Unanswered) == 0 {
		m.writeWaysToRun(w, operand)
	}
}

func sentence(s string) string {
	if strings.HasSuffix(s, "?") {
		return s
	}
	return s + "."
}

// Write prints each paper method beside what was simulated.
func (s *Solution) Write(w io.Writer, operand string) {
	s.write(w)
	for _, q := range s.Working {
		fmt.Fprint(w, "\n", layout.Paragraph("", q.ID+" = "+q.question.Spell(q.Simulated)))
		writeProse(w, indent, q.Ask)
		for _, step := range q.Steps {
			fmt.Fprint(w, layout.Paragraph(indent+"- ", step.String()))
		}
		fmt.Fprint(w, layout.Paragraph(indent, q.comparison()))
		writeProse(w, indent, q.Because)
	}
	writeLesson(w, s.Lesson)
	s.writeWaysToRun(w, operand)
}

func (s Step) String() string {
	label, equals, value := s.Label+": ", " = ", s.Value.String()
	if s.Value.Kind == formula.Truth {
		equals, value = ": ", "no"
		if s.Value.Truth {
			value = "yes"
		}
	}
	if strings.HasSuffix(s.Label, "?") {
		label = s.Label + " "
	}
	if s.Arithmetic == "" {
		return label + value
	}
	return label + s.Arithmetic + equals + value
}

func (w Working) comparison() string {
	q := w.question
	simulated := "Simulated: " + q.Spell(w.Simulated) + "."
	if q.tuning() {
		simulated = "Simulated, the goals are met by " + w.SpellPassing() + "."
	}
	if w.Paper == nil {
		return simulated
	}
	if q.tuning() && q.HasChoices() && w.PaperPasses {
		simulated = "Simulated, it meets every goal."
	}
	line := "On paper: " + q.Spell(*w.Paper) + ". " + simulated
	if !w.PaperPasses {
		line += " The paper method misses here."
	}
	return line
}

// Write prints the course.
func (l *Listing) Write(w io.Writer) {
	t := layout.New(layout.Left("#"), layout.Left("Lab"), layout.Right("Minutes"), layout.Left("Aim"))
	for _, lab := range l.Labs {
		t.Row(lab.Number, lab.Name, fmt.Sprint(lab.Minutes), lab.Aim)
	}
	fmt.Fprint(w, t, "\nStart with `ckptsim lab ", l.Labs[0].Name, " --seed N`, where N is your student id, or any number.\n",
		"If Flink is new to you, first read `ckptsim primer`.\n")
}

// Write prints how each question fared, and the faults.
func (c *Checked) Write(w io.Writer) {
	t := layout.New(layout.Left("Question"), layout.Right("Different\nanswers"), layout.Right("Paper method\npasses"),
		layout.Right("Its worst\nerror"), layout.Right("Tolerance"), layout.Right("Best guess\npasses"))
	for _, r := range c.Labs {
		t.Section(r.Name)
		for _, q := range r.Questions {
			miss, tolerance := layout.None, layout.None
			if q.Tolerance != "" {
				miss, tolerance = units.Percent(q.WorstMiss), q.Tolerance
			}
			t.Row("  "+q.ID, strconv.Itoa(q.Distinct), fmt.Sprintf("%d/%d", q.PaperPasses, c.Seeds), miss, tolerance,
				fmt.Sprintf("%d/%d", q.GuessPasses, c.Seeds))
		}
		t.Notes = append(t.Notes, r.Faults...)
	}
	switch guessable := slices.ContainsFunc(c.Labs, func(r *Report) bool { return len(r.Warnings) > 0 }); {
	case c.Passed && guessable:
		t.Notes = []string{"Fit to hand out for practice, but not for marks: see the warnings."}
	case c.Passed:
		t.Notes = []string{"Fit to hand out."}
	}
	fmt.Fprint(w, t)
}
