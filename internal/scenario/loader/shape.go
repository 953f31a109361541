package loader

// shape is the outline of the scenario format: which fields a mapping has, and
// what a list holds. A plain value has neither.
type shape struct {
	name   string
	fields []*shape
	item   *shape
	// id is the field by which a path names a list's items.
	id string
	// whole marks a mapping that an override replaces; any other is merged into.
	whole bool
	// short is the field that a plain value in the mapping's place stands for.
	short string
}

func values(names ...string) []*shape {
	fields := make([]*shape, len(names))
	for i, name := range names {
		fields[i] = &shape{name: name}
	}
	return fields
}

var (
	keysShape   = &shape{name: "keys", fields: values("count", "zipf"), whole: true}
	inputShape  = &shape{fields: append(values("from", "partition", "unaligned"), &shape{name: "weights", item: &shape{}}, keysShape)}
	windowShape = &shape{name: "window", fields: values("every", "records", "cost", "interruptible"), whole: true}
	stateShape  = &shape{name: "state", fields: values("total", "changed"), whole: true, short: "total"}
	stallShape  = &shape{fields: values("at", "for", "every", "subtask")}
	phaseShape  = &shape{fields: values("at", "rate")}
	vertexShape = &shape{fields: append(
		values("name", "label", "parallelism", "cost-distribution", "record-size", "selectivity", "sync-per-record", "backlog"),
		&shape{name: "cost", item: &shape{}},
		&shape{name: "sync", item: &shape{}},
		windowShape,
		stateShape,
		&shape{name: "stalls", item: stallShape},
		&shape{name: "rate", item: phaseShape},
		&shape{name: "inputs", item: inputShape, id: "from"},
	)}

	networkShape = &shape{name: "network", fields: values("latency", "bandwidth")}
	storageShape = &shape{name: "storage", fields: values("latency", "bandwidth", "total-bandwidth")}
	clusterShape = &shape{name: "cluster", fields: append(values("taskmanagers"), networkShape, storageShape)}
	momentShape  = &shape{fields: values("at")}
	rootShape    = &shape{fields: append(
		values("format", "name", "description", "seed", "duration", "warmup", "flink-version", "config", "policy", "variants"),
		clusterShape,
		&shape{name: "vertices", item: vertexShape, id: "name"},
		&shape{name: "failures", item: momentShape},
		&shape{name: "savepoints", item: momentShape},
	)}
)

// field returns nil for an unknown name.
func (s *shape) field(name string) *shape {
	for _, f := range s.fields {
		if f.name == name {
			return f
		}
	}
	return nil
}

func (s *shape) names() []string {
	names := make([]string, len(s.fields))
	for i, f := range s.fields {
		names[i] = f.name
	}
	return names
}

// at follows a path, and returns nil if it leads nowhere.
func (s *shape) at(path []string) *shape {
	for _, step := range path {
		if s.item != nil {
			s = s.item
		} else if s = s.field(step); s == nil {
			return nil
		}
	}
	return s
}
