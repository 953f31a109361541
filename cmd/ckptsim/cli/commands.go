package cli

import (
	"context"
	"math"
	"strings"

	"github.com/spf13/pflag"
)

// commands are in the order of the help.
var commands = []command{
	runCommand,
	compareCommand,
	sweepCommand,
	evaluateCommand,

	historyCommand,
	importCommand,
	checkCommand,
	verifyCommand,

	explainCommand,
	adviseCommand,

	reportCommand,
	serveCommand,

	primerCommand,
	labCommand,

	listCommand,
	showCommand,
	completionCommand,
}

// command is one of the program's verbs.
type command struct {
	name string
	// operand names the argument, as SCENARIO or [NAME] if it may be left out.
	// It is empty for a command that takes none.
	operand  string
	summary  string // one line, for the list of commands
	help     string // paragraphs, wrapped by hand to 100 columns
	examples []string
	// names are the built-in words that the operand may be, for completion. A SCENARIO needs none.
	names func() []string
	// setup declares the flags, and returns what to do once they are parsed.
	setup func(*pflag.FlagSet) action
}

// mostOperands is how many arguments the command takes. If it takes several, its action has the others from the flag set.
func (c command) mostOperands() int {
	if strings.HasSuffix(c.operand, "...") {
		return math.MaxInt
	}
	return min(1, len(c.operand))
}

// action carries a command out. Its error picks the exit status: see [status].
type action func(ctx context.Context, env *env, operand string) error
