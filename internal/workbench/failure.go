package workbench

import (
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/text/plain"
	"github.com/ckptsim/ckptsim/model"
)

var errMalformed = errors.New("the request is not what the workbench's page sends")

// failure is what the page is told in place of a result.
type failure struct {
	Problems []lineProblem `json:"problems"`
	// NeedsJob says that a dump has several jobs, and that the user must name one.
	NeedsJob bool `json:"needsJob"`
}

// lineProblem is an error or a warning. Line counts from 1, and is 0 if it has none.
type lineProblem struct {
	Line int    `json:"line"`
	Text string `json:"text"`
}

// fileError is the error of a scenario, whose lines start with its name.
type fileError struct {
	name string
	error
}

// failureOf is an error as the JSON of a [failure].
func failureOf(err error) []byte {
	lines := strings.Split(err.Error(), "\n")
	if errors.Is(err, model.ErrLimit) {
		lines = append(lines, "The command line allows more work: save the scenario, and give it to `ckptsim report`.")
	}
	file, _ := errors.AsType[fileError](err)
	reply, _ := json.Marshal(failure{atLines(file.name, lines), errors.Is(err, dump.ErrWhichJob)}) // it holds only texts and numbers
	return reply
}

// atLines takes the "file:line: " off the messages that are about one file.
func atLines(file string, messages []string) []lineProblem {
	problems := []lineProblem{}
	for _, message := range messages {
		p := lineProblem{Text: message}
		if rest, ok := strings.CutPrefix(message, plain.Text(file)+":"); ok && file != "" {
			p.Text = strings.TrimSpace(rest)
			number, text, _ := strings.Cut(rest, ": ")
			if line, err := strconv.Atoi(number); err == nil {
				p = lineProblem{line, text}
			}
		}
		problems = append(problems, p)
	}
	return problems
}
