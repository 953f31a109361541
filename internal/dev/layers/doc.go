// Package layers tests the project's architecture: imports go one way, as data
// does, from a file to a job, to a result, to a renderer. The list of layers is
// at the top of layers_test.go.
package layers
