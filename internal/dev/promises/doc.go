// Package promises tests that what worked at commit 0d4934f, the first release,
// still works: a program with a policy of its own, the commands with their flags
// and JSON fields, and the files that users have stored.
//
// Everything in testdata was copied from that commit, or written by its binary.
// Never edit or regenerate it: if a test fails, change the code. The files named
// testdata/format-1* in scenarios, internal/lab and internal/importer are frozen
// too. They use every field of a scenario, a lab and a dump, and the tests there
// check each value. .ci/released checks the exported Go API.
package promises
