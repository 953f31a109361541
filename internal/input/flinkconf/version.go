package flinkconf

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// Version is a release line of Flink, such as 1.20. The zero Version is unknown.
// Compare versions with [Version.Before], since == also compares their patch numbers.
type Version struct {
	Major, Minor int

	// patch is the 1 of 1.20.1, or "" if it was not given. Little depends on it: see SinkEdges.
	patch string
}

// The versions that have a role here.
var (
	// Oldest and Newest bound the versions whose keys and defaults are known.
	Oldest = v1(15)
	Newest = v2(3)
	// V1 is the last 1.x. V2 is the version of a scenario that names none.
	V1 = v1(20)
	V2 = v2(3)
)

func v1(minor int) Version { return Version{Major: 1, Minor: minor} }
func v2(minor int) Version { return Version{Major: 2, Minor: minor} }

var versionText = regexp.MustCompile(`^(?:(?:apache )?flink[ :-]?)?v?([1-9]\d?)(?:[._](?:(\d{1,2})|x)(?:\.(\d{1,2})\b)?(?:[._-][\w.-]+)?)?$`)

// ParseVersion reads 1.20, 2.2.0, 1.18-SNAPSHOT or v1_20. It takes 1.x for [V1], and 2.x for [V2].
func ParseVersion(text string) (Version, error) {
	parts := versionText.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if parts == nil {
		return Version{}, fmt.Errorf("%s is not a Flink version; write one such as 1.20 or 2.2", units.Quote(text))
	}
	major, _ := strconv.Atoi(parts[1])
	minor, _ := strconv.Atoi(parts[2])
	switch {
	case parts[2] == "" && major == 1:
		return V1, nil
	case parts[2] == "" && major == 2:
		return V2, nil
	}
	return Version{major, minor, parts[3]}, nil
}

func (v Version) String() string { return fmt.Sprintf("%d.%d", v.Major, v.Minor) }

// Release is like String, but keeps the patch number if there is one: 1.20.1.
func (v Version) Release() string { return strings.TrimSuffix(v.String()+"."+v.patch, ".") }

// Before reports whether v is an older release line than w.
func (v Version) Before(w Version) bool {
	return cmp.Or(cmp.Compare(v.Major, w.Major), cmp.Compare(v.Minor, w.Minor)) < 0
}

// Supported reports whether the version's keys and defaults are known.
func (v Version) Supported() bool { return v.Caveat() == "" }

// Caveat is the warning for a version that is not supported, and "" for one that is.
func (v Version) Caveat() string {
	switch {
	case v.Before(Oldest):
		return fmt.Sprintf("Flink %s is not supported: the oldest supported version is %s. Its keys, defaults and checkpoints differ in ways that are not simulated", v, Oldest)
	case Newest.Before(v):
		return fmt.Sprintf("Flink %s is newer than the newest supported version, %s, whose keys and defaults it takes", v, Newest)
	case v.Major == 1 && V1.Before(v):
		return fmt.Sprintf("there is no Flink %s, so it takes the keys and defaults of %s, the last 1.x", v, V1)
	}
	return ""
}

// sinkBugs are the patch releases in which a sink with a committer keeps every edge
// upstream of it aligned (FLINK-37870). The bug came with the rule that edges inside
// a sink stay aligned (FLINK-36287), and the next patch release mended it.
var sinkBugs = map[string]int{"1.19": 2, "1.20": 1, "2.0": 0}

// SinkEdges says which edges a sink keeps aligned. Without a patch number it takes
// the release with the bug, in which unaligned checkpoints promise the least.
func (v Version) SinkEdges() model.SinkEdges {
	bug, affected := sinkBugs[v.String()]
	switch patch, err := strconv.Atoi(v.patch); {
	case affected && (err != nil || patch == bug):
		return model.SinkEdgesUpstream
	case affected && patch < bug, v.Before(v1(19)):
		return model.SinkEdgesNone
	}
	return model.SinkEdgesInside
}

// hasBackport reports whether a release before 1.18 has that version's keys for the buffer
// timeout. Without a patch number, it is taken to be the last of its line.
func (v Version) hasBackport() bool {
	first, got := map[string]int{"1.16": 3, "1.17": 2}[v.String()]
	patch, err := strconv.Atoi(v.patch)
	return got && (err != nil || patch >= first)
}

// defaults returns a job with the version's default options. Where the version
// lacks a feature, the job has the value that turns the feature off.
func (v Version) defaults() model.Job {
	job := model.NewJob(0)
	job.Failover.PromptCheckpoint = !v.Before(v2(3))
	if v.Before(v2(0)) {
		job.Buffers.Overdraft = 5
		job.Debloat.StartingSize = job.Buffers.SegmentSize
	}
	if v.Before(v1(19)) {
		job.Debloat.Rigid = true
		job.Restart.ExponentialDelay.Multiplier = 2
		job.Restart.ExponentialDelay.Max = 5 * time.Minute
	}
	if v.Before(v1(17)) {
		job.Checkpointing.SubtasksPerFile = 1
	}
	if v.Before(v1(16)) {
		job.Buffers.Overdraft = 0
		job.Checkpointing.InputsOnlySwitch = true
	}
	return job
}

// defaultRestart sets the strategy of a job that takes checkpoints and names no
// strategy. The model's own default is that of Flink 1.19 and later.
func (v Version) defaultRestart(restart *model.RestartStrategy) {
	if v.Before(v1(19)) {
		restart.Type = model.RestartFixedDelay
		restart.FixedDelay = model.FixedDelay{Attempts: math.MaxInt32, Delay: time.Second}
	}
}
