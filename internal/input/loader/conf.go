package loader

import (
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/model/barrier"
)

// This file joins a job to the config files that are deployed: the one that
// --flink-conf names, and the one that check is given.

const (
	versionKey = "flink-version"
	// valuesPerSetting is what it costs to read a config file's setting for one more
	// version. It is high, since an unknown key is compared with every known one.
	valuesPerSetting = 40
)

func (l *loader) readFlinkConf() {
	conf := l.opts.FlinkConf
	if conf == nil {
		return
	}
	file := flinkconf.ReadFile(conf.Name, conf.Data, l.problems)
	if file.Format == flinkconf.Scenario {
		l.problems.Errorf(problem.Pos{File: conf.Name}, "this is a scenario; --flink-conf takes %s", flinkconf.Formats)
	}
	l.confs = append(l.confs, file)
}

// versionFlag is --flink-version as an override.
func (l *loader) versionFlag() []flinkconf.Setting {
	if l.opts.FlinkVersion == "" {
		return nil
	}
	return []flinkconf.Setting{flinkconf.NewSetting(versionKey, l.opts.FlinkVersion, problem.Pos{File: "--flink-version"})}
}

// version chooses the version of Flink: a flag's, or else the one that a config file names,
// or else the scenario's own. If there is none, it assumes one from the kind of file.
func (l *loader) version(own *yamlfile.Node, problems *problem.List) (version flinkconf.Version, assumed bool) {
	version, stated := flinkconf.V2, own
	byFlag := own != nil && own.Pos.Line == 0
	for _, conf := range l.confs {
		if conf.Version != nil && !byFlag && !refines(own, conf.Version) {
			stated = conf.Version
		}
		if conf.Only1x != "" {
			version = flinkconf.V1
		}
	}
	if v, ok := yamlfile.Parse(stated, versionKey, flinkconf.ParseVersion, problems); ok {
		if version = v; !v.Supported() {
			problems.Warnf(stated.Pos, "%s", v.Caveat())
		}
	}
	for _, conf := range l.confs {
		if named, err := flinkconf.ParseVersion(conf.Version.String()); err == nil && named.String() != version.String() {
			problems.Warnf(conf.Version.Pos, "this names Flink %s, but it is read for %s, which is set at %s", named, version, stated.Pos)
		}
		// The title of check's table says the version, but a run's output does not.
		if stated == nil && conf.Only1x != "" && !l.optionsOnly {
			problems.Warnf(problem.Pos{File: conf.Name}, "only Flink 1.x has %s, so the job is taken to run on %s; for another version, set flink-version", conf.Only1x, version)
		}
	}
	return version, stated == nil
}

// refines reports whether a version is another's with a patch number, as 1.20.3 is that of v1_20.
func refines(exact, line *yamlfile.Node) bool {
	a, errA := flinkconf.ParseVersion(exact.String())
	b, errB := flinkconf.ParseVersion(line.String())
	return errA == nil && errB == nil && a.String() == b.Release()
}

// confLayers returns the config files' options as a version reads them. Most
// variants share a version, so each result is kept.
func (l *loader) confLayers(version flinkconf.Version, assumed bool) []flinkconf.Layer {
	layers, known := l.confsRead[version]
	if !known {
		for _, conf := range l.confs {
			l.budget.spend(len(conf.Settings) * valuesPerSetting)
			layers = append(layers, conf.Layer(version, assumed, l.problems))
		}
		l.confsRead[version] = layers
	}
	return layers
}

// flinkPolicies has the mode, the switch for unaligned checkpoints and the aligned timeout
// that each of Flink's policies stands for. An empty value is left as it is.
var flinkPolicies = map[string][3]string{
	"aligned":       {"EXACTLY_ONCE", "false"},
	"unaligned":     {"EXACTLY_ONCE", "true", "0s"},
	"timeout":       {"EXACTLY_ONCE", "true"},
	"at-least-once": {"AT_LEAST_ONCE"},
}

// yieldPolicy lets a config file choose among Flink's policies, where the scenario's
// `policy` would overrule it. It removes that field, and returns it as options.
func (l *loader) yieldPolicy(d *draft, confs []flinkconf.Layer) flinkconf.Layer {
	policy := d.root.Get("policy")
	name := strings.ToLower(policy.String())
	values, isFlinks := flinkPolicies[name]
	if !isFlinks || policy.Pos.Line == 0 || slices.ContainsFunc(l.opts.Policies, func(own barrier.Spec) bool { return own.Name == name }) {
		return nil
	}
	options, chosen := flinkconf.Layer{}, false
	for i, key := range []string{flinkconf.KeyMode, flinkconf.KeyUnaligned, flinkconf.KeyAlignedTimeout} {
		o, _ := flinkconf.Lookup(key)
		chosen = chosen || slices.ContainsFunc(confs, func(conf flinkconf.Layer) bool { return conf[o].Value != nil })
		if values[i] != "" {
			options[o] = flinkconf.NewSetting(key, values[i], policy.Pos).Implied()
		}
	}
	if !chosen {
		return nil
	}
	d.root = d.root.With("policy", nil)
	return options
}

// resolve stacks Flink's options for a variant, whose paths are in d already.
func (l *loader) resolve(v variant, d *draft) Variant {
	built := Variant{Name: v.name}
	built.Version, built.VersionAssumed = l.version(d.root.Get(versionKey), d.problems)
	confs := l.confLayers(built.Version, built.VersionAssumed)
	own := []flinkconf.Layer{l.config, v.options, l.yieldPolicy(d, confs)}
	stack := func(problems *problem.List, confs []flinkconf.Layer, sets flinkconf.Layer) *flinkconf.Config {
		config := flinkconf.Resolve(built.Version, slices.Concat(own, confs, []flinkconf.Layer{sets}), problems)
		config.DeployedBy(l.confs[:len(confs)], built.VersionAssumed)
		return config
	}
	built.Config = stack(d.problems, confs, l.sets.options)
	if l.optionsOnly || len(confs) == 0 {
		return built
	}
	var ignored problem.List // of values that do not win
	if before := stack(&ignored, nil, nil); before.IsSet(before.ParallelismKey()) && built.Config.DeploysParallelism() {
		d.redeployed = before.Parallelism()
	}
	upgrade := upgradeOf(d.root.Get(versionKey), built)
	changes := func(after *flinkconf.Config, sets flinkconf.Layer) []flinkconf.Change {
		idle := func(c flinkconf.Change) bool {
			return c.Key == flinkconf.KeySlots && d.root.Get("cluster").Get("taskmanagers") != nil
		}
		return slices.Concat(upgrade, slices.DeleteFunc(after.ChangesFrom(stack(&ignored, nil, sets)), idle))
	}
	built.Changes = changes(built.Config, l.sets.options)
	built.Kept = built.Config.Kept(l.config)
	// The notes leave --set out, so that they stay the same under each override that a command tries.
	deployed := stack(&ignored, confs, nil)
	l.noteChanges(changes(deployed, nil), deployed.Kept(l.config), d.problems)
	return built
}

// upgradeOf returns the change from the scenario's own version, if it names one, to the variant's.
func upgradeOf(own *yamlfile.Node, v Variant) []flinkconf.Change {
	before, err := flinkconf.ParseVersion(own.String())
	if err != nil || before == v.Version {
		return nil
	}
	return []flinkconf.Change{{Key: versionKey, Before: before.Release(), After: v.Version.Release()}}
}

// noteChanges says what --flink-conf changed, and what stays because the file is silent on it.
// Silence cannot mean the default: a job's code and its command line set options too.
func (l *loader) noteChanges(changes, kept []flinkconf.Change, problems *problem.List) {
	file := problem.Pos{File: l.opts.FlinkConf.Name}
	var changed, stay []string
	for _, c := range changes {
		changed = append(changed, c.String())
	}
	for _, c := range kept {
		stay = append(stay, c.Key+" at "+c.Before)
	}
	if len(changed) > 0 {
		problems.Notef(file, "changes %s", strings.Join(changed, ", "))
	}
	if len(stay) > 0 {
		problems.Notef(file, "leaves %s, as the scenario has it; if the deployment drops a key that the file lacks, add --set KEY=null", strings.Join(stay, ", "))
	}
}
