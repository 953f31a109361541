package measure

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/importer/num"
	"github.com/ckptsim/ckptsim/internal/importer/observation"
	"github.com/ckptsim/ckptsim/internal/importer/sketch"
	"github.com/ckptsim/ckptsim/internal/input/fitted"
	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// dropped are the cluster's options that the scenario says in another way.
var dropped = []string{flinkconf.KeySlots, "pipeline.max-parallelism", flinkconf.KeyIncremental}

// ofOperators matches the options that matter only to some operators. The step that
// finds such an operator adopts them.
var ofOperators = regexp.MustCompile(`^(table\.|state\.backend\.rocksdb\.|pipeline\.auto-watermark)`)

// dormant matches the options that wake when unaligned checkpoints or debloating
// are turned on. The scenario keeps them, since they would then apply to the job.
var dormant = regexp.MustCompile(`aligned-checkpoint-timeout|channel-state-file|buffer-debloat|-segment-size`)

var versionNumber = regexp.MustCompile(`^\d+\.\d+(\.\d+)?`)

func (j *Job) takeVersion() {
	j.version = flinkconf.V2
	// It stays unset, so that advice says which one it assumes.
	j.Values.Set(sketch.Top, "flink-version", fitted.Null, sketch.Unknown("Flink's version was not read"))
	if j.flink.Cluster != nil {
		if v, err := flinkconf.ParseVersion(versionNumber.FindString(j.flink.Cluster.Version)); err == nil {
			j.version = v
			j.Values.Set(sketch.Top, "flink-version", strconv.Quote(v.Release()), sketch.Measured(""))
			return
		}
	}
	j.notef("No reply to /config gives Flink's version, so %s is assumed. Set flink-version: the keys, the defaults and the buffers differ.", flinkconf.V2)
}

// takeOptions takes the cluster's options, and over them the job's.
func (j *Job) takeOptions() {
	j.takeVersion()
	j.options = flinkconf.Layer{}
	if j.flink.Settings == nil {
		j.notef("There is no reply to /jobmanager/config, so the buffer, debloating and restart options are unknown. The scenario has Flink's defaults.")
	}
	for o, s := range j.clusterOptions() {
		if !slices.Contains(dropped, o.Key) && !ofOperators.MatchString(o.Key) {
			j.setOption(o.Key, s.Value.Text, sketch.Measured("the cluster's"))
		}
	}
	if j.flink.CheckpointConfig != nil {
		j.takeCheckpointConfig(j.flink.CheckpointConfig)
	} else {
		j.guessCheckpointConfig()
	}
	if j.flink.JobConfig != nil {
		j.takeRestartStrategy(j.flink.JobConfig.Execution.RestartStrategy)
	}
	j.dropIdleOptions()
	j.takeForced()
	c := j.flink.Checkpoints
	if c != nil && !j.checkpointingOff() && c.Counts.Completed+c.Counts.Restored == 0 && !slices.ContainsFunc(j.History, observation.Completed) {
		j.Values.Set(sketch.Top, "start", string(model.StartFresh), sketch.Measured("it has neither completed nor restored a checkpoint"))
	}
}

// takeForced finds the option that Flink hides, but without which it would not have started the job.
func (j *Job) takeForced() {
	custom := func(e *Edge) bool { return e.Partition == model.Custom }
	if !slices.ContainsFunc(j.Vertices, func(v *Vertex) bool { return slices.ContainsFunc(v.Inputs, custom) }) {
		return
	}
	if j.adopt(flinkconf.KeyForced); j.Unaligned() && !j.hasOption(flinkconf.KeyForced) {
		j.setOption(flinkconf.KeyForced, "true", sketch.Measured("the job runs unaligned, with a custom partitioner"))
	}
}

// clusterOptions applies Flink's rule for a key that is set under two names.
func (j *Job) clusterOptions() flinkconf.Layer {
	if j.flink.Settings == nil {
		return nil
	}
	settings := num.Map(*j.flink.Settings, func(s dump.Setting) flinkconf.Setting { return flinkconf.NewSetting(s.Key, s.Value, problem.Pos{}) })
	return flinkconf.NewLayer(settings, &problem.List{})
}

func (j *Job) takeCheckpointConfig(c *dump.CheckpointConfig) {
	mark := sketch.Measured("the job's")
	number := func(key string, n dump.Optional, unit string) {
		if n.Known {
			j.setOption(key, strconv.FormatFloat(n.Value, 'f', 0, 64)+unit, mark)
		}
	}
	if !c.Interval.Known { // Flink writes "never" as the largest long
		j.setOption(flinkconf.KeyInterval, "", mark)
	}
	number(flinkconf.KeyInterval, c.Interval, "ms")
	number(flinkconf.KeyTimeout, c.Timeout, "ms")
	number(flinkconf.KeyMinPause, c.MinPause, "ms")
	number(flinkconf.KeyConcurrent, c.MaxConcurrent, "")
	number(flinkconf.KeyTolerable, c.TolerableFailures, "")
	number(flinkconf.KeyAlignedTimeout, c.AlignedTimeout, "ms")
	if c.Mode != "" && !j.checkpointingOff() { // then Flink always says at_least_once
		j.setOption(flinkconf.KeyMode, strings.ToUpper(c.Mode), mark)
	}
	if c.Unaligned != nil {
		j.setOption(flinkconf.KeyUnaligned, strconv.FormatBool(*c.Unaligned), mark)
	}
}

// checkpointingOff reports whether Flink has said that the job takes no periodic checkpoints.
func (j *Job) checkpointingOff() bool {
	return j.flink.CheckpointConfig != nil && !j.flink.CheckpointConfig.Interval.Known
}

// guessCheckpointConfig does without the job's settings, from what its checkpoints show.
func (j *Job) guessCheckpointConfig() {
	j.notef("There is no reply to /jobs/ID/checkpoints/config, so the job's checkpoint settings are unknown. Correct those in the scenario.")
	if gap := j.Gap; gap > 0 && !j.hasOption(flinkconf.KeyInterval) {
		j.setOption(flinkconf.KeyInterval, units.ExactDuration(num.ToDuration(num.Clamp(units.Round(gap, 2), 0.01, 3600))), sketch.Guessed("the time between triggers"))
	} else if !j.hasOption(flinkconf.KeyInterval) {
		j.setOption(flinkconf.KeyInterval, "10s", sketch.Unknown("the job's checkpoint settings were not read"))
	}
	if !j.Unaligned() && slices.ContainsFunc(j.History, func(c dump.Checkpoint) bool { return c.Persisted > 0 }) {
		j.setOption(flinkconf.KeyUnaligned, "true", sketch.Measured("its checkpoints persist in-flight data"))
	}
}

var fixedDelay = regexp.MustCompile(`^Restart with fixed delay \((PT[\d.HMS]+|\d+ ms)(?: ms)?\)\. #(\d+) `)

// takeRestartStrategy reads one that a Flink 1.x job sets in its code.
func (j *Job) takeRestartStrategy(description string) {
	mark := sketch.Measured("the job's")
	switch found := fixedDelay.FindStringSubmatch(description); {
	case description == "" || strings.Contains(strings.ToLower(description), "default"):
	case strings.HasPrefix(description, "Restart deactivated"):
		j.setOption(flinkconf.KeyRestart, "none", mark)
	case found != nil:
		j.setOption(flinkconf.KeyRestart, "fixed-delay", mark)
		j.setOption("restart-strategy.fixed-delay.delay", found[1], mark)
		j.setOption("restart-strategy.fixed-delay.attempts", found[2], mark)
	default:
		j.notef("The job sets a restart strategy in its code, %s. Add its options to the scenario.", units.Quote(description))
	}
}

// setOption unsets an option if text is its default, or is no value of it.
func (j *Job) setOption(key, text string, mark sketch.Mark) {
	o, _ := flinkconf.Lookup(key)
	delete(j.options, o)
	j.Values.Unset(sketch.Config, o.KeyIn(j.version))
	if value, err := o.Parse(text); err == nil && o.Modelled() && o.ReadBy(j.version) && value != o.Default(j.version) {
		j.options[o] = flinkconf.NewSetting(o.Key, value.String(), problem.Pos{})
		j.Values.Set(sketch.Config, o.KeyIn(j.version), value.String(), mark)
	}
}

func (j *Job) hasOption(key string) bool {
	o, _ := flinkconf.Lookup(key)
	return j.options[o].Value != nil
}

// adopt takes some of the cluster's options, unless they are set already.
func (j *Job) adopt(keys ...string) {
	cluster := j.clusterOptions()
	for _, key := range keys {
		if o, _ := flinkconf.Lookup(key); cluster[o].Value != nil && !j.hasOption(key) {
			j.setOption(key, cluster[o].Value.Text, sketch.Measured("the cluster's"))
		}
	}
}

// resolveOptions brings j.config up to date with j.options.
func (j *Job) resolveOptions() *flinkconf.Config {
	config := flinkconf.Resolve(j.version, []flinkconf.Layer{j.options}, &problem.List{})
	j.Config = config.NewJob()
	return config
}

// dropIdleOptions spares the user warnings about options that do nothing.
func (j *Job) dropIdleOptions() {
	config := j.resolveOptions()
	for _, e := range config.Effective(j.Config) {
		if e.Idle && !dormant.MatchString(e.Key) {
			j.setOption(e.Key, "", "")
		}
	}
}

// Unaligned reports whether barriers may overtake.
func (j *Job) Unaligned() bool { return j.hasOption(flinkconf.KeyUnaligned) }
