// Package bench holds two production-sized jobs, and the benchmarks that time
// whole runs. docs/performance.md has their figures and method.
package bench
