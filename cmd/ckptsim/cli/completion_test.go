package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// zshTabs types each argument and a Tab into a shell on a terminal, and prints the line that results.
const zshTabs = `zmodload zsh/zpty
zpty shell $SHELL_UNDER_TEST
zpty -w shell $SET_UP
zpty -r shell reply '*ready-2*' || exit 1
for line; do
  zpty -w -n shell "$line"$'\t\C-a'"echo '<''<'"$'\C-e'"'>''>'"$'\n'
  zpty -r shell reply '*<<*>>*' || exit 1
  print -r -- "${${reply##*<<}%%>>*}"
done
zpty -d shell`

// TestCompletionInRealShells runs in each shell that is installed. Each prints, for each line
// that was typed, a line that holds the completed word.
func TestCompletionInRealShells(t *testing.T) {
	const bashCompletion = "/usr/share/bash-completion/bash_completion"
	typed := [][2]string{
		{"research swe", "sweep"},
		{"research run slow-ke", "slow-keyed"},
		{"research run healthy --form", "--format"},
		{"research run healthy --format j", "json"},
		{"research lab two", "two-inputs"},
		{"research evaluate --policy carel", "careless"},
		{"research run my-j", "my-job.yaml"},
		{"research run slow-ke --flink-conf my-j", "my-job.yaml"},
		{"research run slow-keyed --set execution.checkpointing.min-p", "execution.checkpointing.min-pause="},
	}
	for name, shell := range map[string]struct{ needs, command, env []string }{
		// zsh lends its terminal to bash too.
		"bash": {
			needs: []string{"bash", "zsh", bashCompletion}, command: []string{"zsh", "-fc", zshTabs, "zsh"},
			env: []string{"SHELL_UNDER_TEST=bash --norc", "SET_UP=source " + bashCompletion + "; source <(research completion bash); echo ready-$((1+1))"},
		},
		"zsh": {
			needs: []string{"zsh"}, command: []string{"zsh", "-fc", zshTabs, "zsh"},
			env: []string{"SHELL_UNDER_TEST=zsh -f", "SET_UP=bindkey -e; autoload compinit; compinit -u -D; source <(research completion zsh); echo ready-$((1+1))"},
		},
		"fish": {
			needs:   []string{"fish"},
			command: []string{"fish", "--no-config", "-c", "research completion fish | source; for line in $argv; echo (complete -C $line); end"},
		},
		"powershell": {
			needs: []string{"pwsh"},
			command: []string{"pwsh", "-NoProfile", "-CommandWithArgs", `research completion powershell | Out-String | Invoke-Expression
				foreach ($line in $args) { (TabExpansion2 $line $line.Length).CompletionMatches.CompletionText -join ' ' }`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for _, need := range shell.needs {
				if _, err := exec.LookPath(need); err != nil && !exists(need) {
					t.Skipf("%s is not installed", need)
				}
			}
			cmd := exec.CommandContext(t.Context(), shell.command[0], shell.command[1:]...)
			for _, c := range typed {
				cmd.Args = append(cmd.Args, c[0])
			}
			cmd.Dir = t.TempDir()
			cmd.Env = append(cmd.Environ(), append(shell.env, "HOME="+t.TempDir(), "TERM=dumb")...)
			if err := os.WriteFile(filepath.Join(cmd.Dir, "my-job.yaml"), nil, 0o666); err != nil {
				t.Fatal(err)
			}
			out, err := cmd.Output()
			lines := linesOf(string(out))
			if err != nil || len(lines) != len(typed) {
				t.Fatalf("got %v, and\n%s", err, out)
			}
			for i, c := range typed {
				if !strings.Contains(lines[i], c[1]) {
					t.Errorf("%q completes to %q; want %s", c[0], lines[i], c[1])
				}
			}
		})
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return filepath.IsAbs(path) && err == nil
}
