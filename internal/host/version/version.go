// Package version names the release of the program.
package version

// Number is stamped in by the release command.
var Number = "0.1.0"
