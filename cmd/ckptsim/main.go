// Ckptsim simulates Apache Flink's checkpoints under backpressure.
package main

import (
	"os"

	"github.com/ckptsim/ckptsim/cmd/ckptsim/cli"
)

func main() { os.Exit(cli.Main()) }
