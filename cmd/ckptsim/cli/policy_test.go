package cli

import "github.com/ckptsim/ckptsim/model/barrier"

// researchPolicies are what the transcripts' `research` program brings of its own.
func researchPolicies() []barrier.Spec {
	mine := barrier.Unaligned()
	mine.Name = "mine"
	// It lets barriers pass as at-least-once does, but claims to be exactly-once.
	careless := barrier.AtLeastOnce()
	careless.Name, careless.AtLeastOnce = "careless", false
	return []barrier.Spec{mine, careless}
}
