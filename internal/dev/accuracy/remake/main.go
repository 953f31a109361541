// Remake scores the simulator against the recordings of real Flink, and rewrites
// the plot and the tables of docs/accuracy.md. Run it from the repository's root.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/ckptsim/ckptsim/internal/dev/accuracy"
)

func main() {
	score, err := accuracy.Remake(context.Background(), ".")
	if err != nil {
		fmt.Fprintln(os.Stderr, "remake:", err)
		os.Exit(1)
	}
	fmt.Println(score)
}
