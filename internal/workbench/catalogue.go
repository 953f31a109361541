package workbench

import (
	"encoding/json"

	"github.com/ckptsim/ckptsim/internal/lab"
	"github.com/ckptsim/ckptsim/scenarios"
)

// catalogue is what is built in.
type catalogue struct {
	// Scenarios are the files' texts, by name.
	Scenarios map[string]string `json:"scenarios"`
	Labs      []lab.Listed      `json:"labs"`
}

func builtins() ([]byte, error) {
	c := catalogue{Scenarios: map[string]string{}, Labs: lab.List().Labs}
	for _, name := range scenarios.Names() {
		data, _ := scenarios.Builtin(name)
		c.Scenarios[name] = string(data)
	}
	return json.Marshal(c)
}
