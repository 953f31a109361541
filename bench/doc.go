// Package bench holds two production-sized jobs, and the benchmarks that time
// whole runs. docs/performance.md and README.md here have their figures and method.
package bench
