package cli

import (
	"context"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ckptsim/ckptsim/internal/text/plain"
	"github.com/ckptsim/ckptsim/internal/text/suggest"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/scenarios"
)

// Completion is cobra's. Its scripts hold no names: at each Tab they call the program, which
// answers from a copy of the command table. So a saved script does not go stale.

var completionCommand = command{
	name:    "completion",
	operand: "SHELL",
	summary: "print a script that lets the Tab key complete commands, flags and names",
	help: `
Prints the completion script for bash, zsh, fish or powershell. Put your shell's line from below
into its start-up file. It must come after bash-completion is loaded, or in zsh after compinit.`,
	examples: []string{
		"source <(ckptsim completion bash)                                # ~/.bashrc",
		"source <(ckptsim completion zsh)                                 # ~/.zshrc",
		"ckptsim completion fish | source                                 # ~/.config/fish/config.fish",
		"ckptsim completion powershell | Out-String | Invoke-Expression   # $PROFILE",
	},
	names: shells,
	setup: func(*pflag.FlagSet) action { return writeCompletion },
}

var scriptWriters = map[string]func(*cobra.Command, io.Writer) error{
	"bash":       func(c *cobra.Command, w io.Writer) error { return c.GenBashCompletionV2(w, true) },
	"zsh":        (*cobra.Command).GenZshCompletion,
	"fish":       func(c *cobra.Command, w io.Writer) error { return c.GenFishCompletion(w, true) },
	"powershell": (*cobra.Command).GenPowerShellCompletionWithDesc,
}

func shells() []string { return slices.Sorted(maps.Keys(scriptWriters)) }

func writeCompletion(_ context.Context, env *env, shell string) error {
	write, ok := scriptWriters[strings.ToLower(shell)]
	if !ok {
		return usagef("there is no completion for %s; use %s", units.Quote(shell), suggest.Or(shells()))
	}
	// A program with its own policies has its own name.
	return write(&cobra.Command{Use: strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe")}, env.stdout)
}

// complete answers a script's request, whose arguments are the words typed so far.
func complete(env *env, args []string) error {
	root := &cobra.Command{Use: "ckptsim", CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true}}
	root.Flags().Bool("version", false, "print the version")
	for _, c := range commands {
		root.AddCommand(c.forCompletion(env))
	}
	root.SetArgs(args)
	root.SetOut(env.stdout)
	root.SetErr(io.Discard)
	return root.Execute()
}

func (c command) forCompletion(env *env) *cobra.Command {
	// Cobra offers only a command that can run.
	twin := &cobra.Command{Use: c.name, Short: c.summary, Run: func(*cobra.Command, []string) {}, ValidArgsFunction: c.completeOperand}
	flags := pflag.NewFlagSet(c.name, pflag.ContinueOnError)
	c.setup(flags)
	flags.VisitAll(func(f *pflag.Flag) {
		_, usage := pflag.UnquoteUsage(f)
		if f.NoOptDefVal != "" {
			twin.Flags().Bool(f.Name, false, usage)
		} else { // as a list it takes any text, and is offered again, as --vary must be
			twin.Flags().StringArray(f.Name, nil, usage)
		}
		twin.Flags().Lookup(f.Name).Hidden = f.Hidden
		if value, ok := f.Value.(offering); ok {
			_ = twin.RegisterFlagCompletionFunc(f.Name, func(_ *cobra.Command, operands []string, typed string) ([]string, cobra.ShellCompDirective) {
				return completeValue(value.choices(env, operands), typed)
			}) // the flag exists, and is new
		}
	})
	return twin
}

func (c command) completeOperand(_ *cobra.Command, operands []string, typed string) ([]string, cobra.ShellCompDirective) {
	if len(operands) >= c.mostOperands() {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	var names []string
	if c.names != nil {
		names = startingWith(typed, c.names())
	} else if strings.Contains(c.operand, "SCENARIO") {
		names = startingWith(typed, scenarios.Names())
	}
	switch takesFile := strings.Contains(c.operand, "FILE") || strings.Contains(c.operand, "SCENARIO"); {
	case !takesFile:
		return names, cobra.ShellCompDirectiveNoFileComp
	case len(names) == 0:
		return nil, cobra.ShellCompDirectiveDefault // the shell completes a path
	}
	// A shell offers files only if it gets no word, so names would hide them.
	return append(names, startingWith(typed, filesHere())...), cobra.ShellCompDirectiveNoFileComp
}

func completeValue(choices []string, typed string) ([]string, cobra.ShellCompDirective) {
	choices = startingWith(typed, choices)
	if len(choices) > 0 && strings.HasSuffix(choices[0], "=") { // a value follows
		return choices, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
	}
	return choices, cobra.ShellCompDirectiveNoFileComp
}

// startingWith also leaves out words with control characters, since tabs and line breaks separate the reply.
func startingWith(typed string, words []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !strings.HasPrefix(word, typed) || plain.Text(word) != word })
}

func filesHere() (names []string) {
	entries, _ := os.ReadDir(".") // a folder that cannot be read offers nothing
	for _, e := range entries {
		switch {
		case strings.HasPrefix(e.Name(), "."):
		case e.IsDir():
			names = append(names, e.Name()+"/")
		default:
			names = append(names, e.Name())
		}
	}
	return names
}

// canRead is false for standard input and for a pipe, on which a Tab would wait.
func canRead(operand string) bool {
	info, err := os.Stat(operand)
	return operand != "-" && (err != nil || info.IsDir() || info.Mode().IsRegular())
}

// offering is a flag's value that knows what Tab may offer for it. For any other, Tab offers files.
type offering struct {
	pflag.Value
	choices func(env *env, operands []string) []string
}

// offer gives a flag its choices for completion.
func offer(flags *pflag.FlagSet, name string, choices ...string) {
	offerBy(flags, name, func(*env, []string) []string { return choices })
}

// offerBy is for choices that depend on the program, or on the operands typed so far.
func offerBy(flags *pflag.FlagSet, name string, choices func(env *env, operands []string) []string) {
	f := flags.Lookup(name)
	f.Value, f.DefValue = offering{f.Value, choices}, "" // or the help would show an empty list as a default
}
