package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/pflag"

	"github.com/ckptsim/ckptsim/internal/text/layout"
)

const introduction = `ckptsim simulates Apache Flink's checkpoints under backpressure.

Usage: ckptsim COMMAND [ARGUMENT] [flags]

Commands:
`

const closing = `
Examples:
  ckptsim compare slow-keyed              aligned, unaligned and a timeout, side by side
  ckptsim show slow-keyed > my-job.yaml   a scenario to edit
  ckptsim run my-job.yaml                 its checkpoints, down to the subtask

` + scenarioHelp + `
See ` + "`ckptsim COMMAND --help`" + ` for a command's flags, and ` + "`ckptsim --version`" + ` for the version.
Exit status: 0 done, 1 the work failed or a goal was missed, 2 wrong usage or input.
`

const scenarioHelp = "SCENARIO is a file, - for standard input, or a name from `ckptsim list`."

func writeOverview(w io.Writer) {
	fmt.Fprint(w, introduction)
	for _, c := range commands {
		fmt.Fprint(w, layout.Paragraph(fmt.Sprintf("  %-22s ", c.name+" "+c.operand), c.summary))
	}
	fmt.Fprint(w, closing)
}

func (c command) synopsis() string {
	return strings.Join(strings.Fields("ckptsim "+c.name+" "+c.operand+" [flags]"), " ")
}

func (c command) writeHelp(w io.Writer, flags *pflag.FlagSet) {
	fmt.Fprintf(w, "Usage: %s\n\n%s\n", c.synopsis(), strings.TrimSpace(c.help))
	if c.operand == "SCENARIO" {
		fmt.Fprintf(w, "\n%s\n", scenarioHelp)
	}
	const switchValues = "[=true|false]" // pflag shows this after each switch, where nobody types it
	usages := strings.ReplaceAll(flags.FlagUsagesWrapped(layout.Width), switchValues, strings.Repeat(" ", len(switchValues)))
	fmt.Fprintf(w, "\nFlags:\n%s\nExamples:\n", usages)
	for _, example := range c.examples {
		fmt.Fprintf(w, "  %s\n", example)
	}
}
