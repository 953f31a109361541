package flinkconf

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// Version is a release line of Flink.
type Version struct{ Major, Minor int }

// The versions that were recorded. Any other behaves as the nearer of them.
var (
	V1 = Version{1, 20}
	V2 = Version{2, 2}
)

var versionText = regexp.MustCompile(`^(?:flink[ -]?)?v?([1-9]\d?)(?:[._](?:(\d{1,2})|x)(?:[._-][\w.-]+)?)?$`)

// ParseVersion reads 1.20, 2.2.0, 1.18-SNAPSHOT or v1_20.
func ParseVersion(text string) (Version, error) {
	parts := versionText.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if parts == nil {
		return Version{}, fmt.Errorf("%s is not a Flink version; write one such as 1.20 or 2.2", units.Quote(text))
	}
	major, _ := strconv.Atoi(parts[1])
	minor, _ := strconv.Atoi(parts[2])
	return Version{major, minor}, nil
}

func (v Version) String() string { return fmt.Sprintf("%d.%d", v.Major, v.Minor) }

// Recorded returns the version whose behaviour v takes.
func (v Version) Recorded() Version {
	if v.Major == 1 {
		return V1
	}
	return V2
}

// defaults returns a job with the version's default options.
func (v Version) defaults() model.Job {
	job := model.NewJob(0)
	if v.Major == 1 {
		job.Buffers.Overdraft = 5
		job.Debloat.StartingSize = job.Buffers.SegmentSize
	}
	return job
}
