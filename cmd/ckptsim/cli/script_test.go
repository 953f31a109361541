package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/jedib0t/go-pretty/v6/text"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/ckptsim/ckptsim/internal/dev/effort"
	"github.com/ckptsim/ckptsim/internal/text/layout"
)

// updating makes the tests rewrite their golden output, as UPDATE=1 asks.
var updating = os.Getenv("UPDATE") != ""

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"ckptsim":  func() { os.Exit(Main()) },
		"research": func() { os.Exit(Main(researchPolicies()...)) },
	})
}

// TestScripts runs the transcripts in testdata. $ROOT is the repository.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:           "testdata",
		UpdateScripts: updating,
		Setup: func(env *testscript.Env) error {
			env.Setenv("ROOT", root(t))
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name != "full" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			return effort.Full(), nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": scriptStatus,
			"fits":   scriptFits,
		},
	})
}

func root(t testing.TB) string {
	dir, err := filepath.Abs("../../..")
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// scriptStatus is `status N PROGRAM ARGS...`: it runs a program, which must exit with N.
func scriptStatus(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status N PROGRAM ARGS...")
	}
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// scriptFits is `fits FILE`: no line of a file, or of stdout, is over 100 columns.
func scriptFits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 1 {
		ts.Fatalf("usage: fits FILE")
	}
	if n := text.LongestLineLen(ts.ReadFile(args[0])); n > layout.Width {
		ts.Fatalf("%s has a line of %d columns", args[0], n)
	}
}
