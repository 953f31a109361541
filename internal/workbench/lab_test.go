package workbench

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/lab"
	"github.com/ckptsim/ckptsim/internal/render/report"
	"github.com/ckptsim/ckptsim/model"
)

func TestALabsReplyCountsTheAnswers(t *testing.T) {
	answers := map[string]string{"wait": "4400 ms", "end-to-end": "soon", "offer": "storage"}
	got := ask[labReply](t, "lab", labRequest{Name: "1", Seed: "7", Answers: answers})
	wantAll(t, got.HTML, "Lab 1: The barrier waits in line", "data-primer", `inputmode="decimal" name="wait"`)
	got.HTML = ""
	if want := (labReply{Title: "The barrier waits in line", Questions: 3, Answered: 2, Right: 1}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// replayed is the checkpoint that a lab's replay opens at, in one of its panels.
func replayed(t *testing.T, reply labReply, panel string) (runs.Run, model.Checkpoint) {
	t.Helper()
	l, err := new(Bench).load(draft{Text: reply.Draft.Text, Variant: panel})
	if err != nil || l.chosen.Name != panel || reply.Checkpoint == 0 {
		t.Fatalf("%v; no panel %q at checkpoint %d in:\n%s", err, panel, reply.Checkpoint, reply.Draft.Text)
	}
	result, err := model.Run(t.Context(), l.chosen.Job, model.Options{})
	if err != nil {
		t.Fatal(err)
	}
	run := runs.Run{Job: l.chosen.Job, Result: result}
	c, _ := run.Checkpoint(reply.Checkpoint)
	return run, c
}

func TestALabsReplayShowsWhatTheMarkSays(t *testing.T) {
	mark := func(name string, answers map[string]string) labReply {
		return ask[labReply](t, "lab", labRequest{Name: name, Seed: "s4100", Answers: answers})
	}
	for answer, title := range map[string]string{"debloat": "Debloating", "tolerate": "Failures tolerated"} {
		reply := mark("restart-loop-b", map[string]string{"piled-up": "1", "way-out": answer, "caught-up": "1"})
		if _, c := replayed(t, reply, title+", your answer"); c.Status != model.Failed {
			t.Errorf("%s: the mark says that checkpoints fail, and the replay's is %s", answer, c.Status)
		}
	}
	reply := mark("timeout-b", map[string]string{"carried": "370", "patience": "2800"})
	_, c := replayed(t, reply, "Bad day, your setting")
	wantAll(t, reply.HTML, fmt.Sprintf("One takes %.0f ms", c.Duration))

	if _, c := replayed(t, mark("4b", map[string]string{"carried": "370", "patience": "1650"}), "Good day, your setting"); c.PersistedBytes == 0 {
		t.Error("the mark says that checkpoints persist data, and the replay's does not")
	}
	run, c := replayed(t, mark("6", map[string]string{"edge": "1", "burst": "0.01", "faster": "aligned"}), "Second team")
	if slices.ContainsFunc(run.Checkpoints, func(other model.Checkpoint) bool { return other.Duration > c.Duration }) {
		t.Errorf("the question is about the slowest checkpoint, and the replay's takes only %v", c.Duration)
	}
}

func TestEveryLabsPanelsFitTheReplayAndHaveTitles(t *testing.T) {
	flag := regexp.MustCompile(`\s--[a-z]`)
	for _, name := range lab.Names() {
		reply := ask[labReply](t, "lab", labRequest{Name: name, Seed: "jsmith", Answers: answersTo(t, name, "1")})
		l, err := new(Bench).load(*reply.Draft)
		if err != nil || len(l.scenario.Variants) > report.MostPanels || flag.MatchString(reply.HTML) {
			t.Fatalf("%s: %v; the page names a flag, or these are too many variants:\n%s", name, err, reply.Draft.Text)
		}
		for _, v := range l.scenario.Variants {
			if v.Name == strings.ToLower(v.Name) {
				t.Errorf("%s has a panel named %s", name, v.Name)
			}
		}
	}
}

func TestTheLecturesLinksOpen(t *testing.T) {
	links := regexp.MustCompile(`\(http://127.0.0.1:8471/#(.*?)\)`).FindAllStringSubmatch(readFile(t, "../../docs/teaching.md"), -1)
	if len(links) == 0 {
		t.Fatal("the timetable has no links")
	}
	for _, link := range links {
		switch fields, _ := url.ParseQuery(link[1]); {
		case fields.Has("lab"):
			askText(t, "lab", labRequest{Name: fields.Get("lab"), Seed: "1"})
		case fields.Has("scenario"):
			if _, ok := sections[cmp.Or(fields.Get("view"), "replay")]; !ok || builtin(fields.Get("scenario")).Text == "" {
				t.Errorf("#%s names no built-in scenario, or no view", link[1])
			}
		case link[1] != "page=primer":
			t.Errorf("#%s is no page", link[1])
		}
	}
}

func TestThePrimerLoadsNothing(t *testing.T) {
	html, err := primerHTML()
	if err != nil {
		t.Fatal(err)
	}
	page := string(html)
	wantAll(t, page, `<h2 tabindex="-1">A primer`, "<td>flatMap</td>", "The labs take these ideas")
	if plots := strings.Count(page, `src="data:image/svg+xml;base64,`); plots != 3 || strings.Count(page, "<img") != plots || strings.Contains(page, "href") {
		t.Errorf("the primer has a link, a picture to load, or %d plots in place of 3", plots)
	}
}

func TestALinkToAnEarlierEditionDoesNotOpenThePresentOne(t *testing.T) {
	for name, want := range map[string]string{"timeout": "no built-in lab is named", "4": "lab=timeout-b", "7": "lab=recovery-b", "8": "lab=restart-loop-b"} {
		if text, failed := resultOf(post(t.Context(), newHandler(&Bench{}), "lab", labRequest{Name: name, Seed: "7"})); !strings.Contains(text, want) || strings.Contains(text, "Mark my answers") {
			t.Errorf("lab=%s: got %v, %.200s; want a refusal with %q", name, failed, text, want)
		}
	}
	for _, name := range []string{"timeout-b", "4b"} {
		wantAll(t, ask[labReply](t, "lab", labRequest{Name: name, Seed: "7"}).HTML, "Lab 4: ", `name="carried"`)
	}
}
