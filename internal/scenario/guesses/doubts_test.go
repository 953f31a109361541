package guesses_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/scenario/guesses"
)

func TestDoubtsComeBackFromTheirComments(t *testing.T) {
	want := []guesses.Doubt{
		{Text: "More subtasks: unknown.", About: []string{"parallelism", "segment-size"}, Rival: []string{"a.b=1", "c=[{at: 1s}]"}},
		{Text: "The backlog is a guess."},
	}
	text := want[0].Comment() + want[1].Comment() + "duration: 1s\n# or: this belongs to no doubt\n"
	for _, saved := range []string{text, "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")} {
		if got := guesses.Doubts([]byte(saved)); !reflect.DeepEqual(got, want) {
			t.Errorf("got %q from\n%s", got, saved)
		}
	}
}

// No text, such as an operator's name, may break out of its comment.
func FuzzDoubt(f *testing.F) {
	f.Add("why\nduration: 1s", "a=1\r# unsure: more")
	f.Fuzz(func(t *testing.T, text, rival string) {
		comment := guesses.Doubt{Text: "x" + text, Rival: []string{"y" + rival}}.Comment()
		got := guesses.Doubts([]byte(comment))
		if strings.Count(comment, "\n") != 2 || strings.Contains(comment, "\r") || len(got) != 1 || len(got[0].Rival) != 1 {
			t.Errorf("got %q from %q", got, comment)
		}
		guesses.Doubts([]byte(text))
	})
}
