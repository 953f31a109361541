package loader

// IsPath reports whether an override's key is a path in the scenario, and not one of Flink's options.
func IsPath(key string) bool {
	first := steps(key)[0]
	return scenarioForm.field(first) != nil && first != "config" && !new(loader).isOption(key)
}
