package cli

import (
	"io"
	"strings"
	"testing"

	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/ckptsim/ckptsim/internal/text/layout"
)

func TestEveryCommandsHelpFitsAndHasAnExample(t *testing.T) {
	for _, name := range commandNames() {
		var help strings.Builder
		code := execute(t.Context(), newEnv(nil, &help, io.Discard, nil), []string{name, "--help"})
		_, examples, _ := strings.Cut(help.String(), "Examples:")
		if code != statusDone || !strings.Contains(examples, "ckptsim "+name) || text.LongestLineLen(help.String()) > layout.Width {
			t.Errorf("status %d, and the help is\n%s", code, &help)
		}
	}
}
