package importer

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/scenario/flinkconf"
	"github.com/ckptsim/ckptsim/internal/scenario/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

const (
	checkpointing  = "execution.checkpointing."
	keyInterval    = checkpointing + "interval"
	keyMinPause    = checkpointing + "min-pause"
	keyIncremental = checkpointing + "incremental"
	keyUnaligned   = checkpointing + "unaligned.enabled"
	keyRestart     = "restart-strategy.type"
)

// dropped are the cluster's options that the scenario says in another way.
var dropped = []string{"taskmanager.numberOfTaskSlots", "pipeline.max-parallelism", keyIncremental}

// dormant matches the options that wake when unaligned checkpoints or debloating
// are turned on. The scenario keeps them, since they would then apply to the job.
var dormant = regexp.MustCompile(`aligned-checkpoint-timeout|channel-state-file|buffer-debloat|-segment-size`)

var versionNumber = regexp.MustCompile(`^\d+\.\d+`)

func (j *job) inferVersion() {
	j.version.set(flinkconf.V2, byDefault("Flink did not give its version"))
	if j.Cluster == nil {
		return
	}
	if v, err := flinkconf.ParseVersion(versionNumber.FindString(j.Cluster.Version)); err == nil && v == v.Recorded() {
		j.version.set(v, measured(""))
	} else if err == nil {
		j.version.set(v.Recorded(), measured("the job's is %s, and this is the nearer of the modelled versions", v))
	}
}

// inferOptions takes the cluster's options, and over them the job's.
func (j *job) inferOptions() {
	j.inferVersion()
	j.options = map[*flinkconf.Option]marked[flinkconf.Value]{}
	if j.Settings == nil {
		j.notef("The cluster's configuration could not be read, so the buffer, debloating and restart options are Flink's defaults.")
	}
	for o, s := range j.clusterOptions() {
		if !slices.Contains(dropped, o.Key) {
			j.setOption(o.Key, s.Value.Text, measured("the cluster's"))
		}
	}
	if j.CheckpointConfig != nil {
		j.takeCheckpointConfig(j.CheckpointConfig)
	} else if gap := j.triggerGap(); gap > 0 && !j.hasOption(keyInterval) {
		j.setOption(keyInterval, units.ExactDuration(toDuration(clamp(units.Round(gap, 2), 0.01, 3600))), guessed("the time between triggers"))
	}
	if j.JobConfig != nil {
		j.takeRestartStrategy(j.JobConfig.Execution.RestartStrategy)
	}
	j.dropIdleOptions()
}

// clusterOptions applies Flink's rule for a key that is set under two names.
func (j *job) clusterOptions() flinkconf.Layer {
	if j.Settings == nil {
		return nil
	}
	return flinkconf.NewLayer(mapped(*j.Settings, func(s dump.Setting) flinkconf.Setting { return setting(s.Key, s.Value) }), &problem.List{})
}

func setting(key, text string) flinkconf.Setting {
	return flinkconf.Setting{Key: key, Value: &yamlfile.Node{Kind: yamlfile.Scalar, Text: text}}
}

func (j *job) takeCheckpointConfig(c *dump.CheckpointConfig) {
	mark := measured("the job's")
	number := func(key string, n dump.Optional, unit string) {
		if n.Known {
			j.setOption(checkpointing+key, strconv.FormatFloat(n.Value, 'f', 0, 64)+unit, mark)
		}
	}
	if !c.Interval.Known { // Flink writes "never" as the largest long
		j.setOption(keyInterval, "", mark)
	}
	number("interval", c.Interval, "ms")
	number("timeout", c.Timeout, "ms")
	number("min-pause", c.MinPause, "ms")
	number("max-concurrent-checkpoints", c.MaxConcurrent, "")
	number("tolerable-failed-checkpoints", c.TolerableFailures, "")
	number("aligned-checkpoint-timeout", c.AlignedTimeout, "ms")
	if c.Mode != "" {
		j.setOption(checkpointing+"mode", strings.ToUpper(c.Mode), mark)
	}
	if c.Unaligned != nil {
		j.setOption(keyUnaligned, strconv.FormatBool(*c.Unaligned), mark)
	}
}

var fixedDelay = regexp.MustCompile(`^Restart with fixed delay \((PT[\d.HMS]+|\d+ ms)(?: ms)?\)\. #(\d+) `)

// takeRestartStrategy reads one that a Flink 1.x job sets in its code.
func (j *job) takeRestartStrategy(description string) {
	mark := measured("the job's")
	switch found := fixedDelay.FindStringSubmatch(description); {
	case description == "" || strings.Contains(strings.ToLower(description), "default"):
	case strings.HasPrefix(description, "Restart deactivated"):
		j.setOption(keyRestart, "none", mark)
	case found != nil:
		j.setOption(keyRestart, "fixed-delay", mark)
		j.setOption("restart-strategy.fixed-delay.delay", found[1], mark)
		j.setOption("restart-strategy.fixed-delay.attempts", found[2], mark)
	default:
		j.notef("The job sets a restart strategy in its code, %s. Add its options to the scenario.", units.Quote(description))
	}
}

// setOption unsets an option if text is its default, or is no value of it.
func (j *job) setOption(key, text string, mark mark) {
	o, _ := flinkconf.Lookup(key)
	delete(j.options, o)
	if value, err := o.Parse(text); err == nil && o.Modelled() && o.ReadBy(j.version.value) && value != o.Default(j.version.value) {
		j.options[o] = marked[flinkconf.Value]{value, mark}
	}
}

func (j *job) hasOption(key string) bool {
	o, _ := flinkconf.Lookup(key)
	return j.options[o].mark != ""
}

// dropIdleOptions spares the user warnings about options that do nothing.
func (j *job) dropIdleOptions() {
	layer := flinkconf.Layer{}
	for o, option := range j.options {
		layer[o] = setting(o.Key, option.value.String())
	}
	config := flinkconf.Resolve(j.version.value, []flinkconf.Layer{layer}, &problem.List{})
	j.config = config.NewJob()
	for _, e := range config.Effective(j.config) {
		if e.Idle && !dormant.MatchString(e.Key) {
			j.setOption(e.Key, "", "")
		}
	}
}

// unaligned reports whether barriers may overtake.
func (j *job) unaligned() bool { return j.hasOption(keyUnaligned) }
