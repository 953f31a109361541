package flinkconf

import (
	"slices"
	"strings"
	"time"

	"github.com/ckptsim/ckptsim/model"
)

// These are a guess at how fast one file is written to an object store or to HDFS. They were not measured.
const (
	RemoteLatency   = 100 * time.Millisecond
	RemoteBandwidth = model.BytesPerSecond(50 * model.MiB)
)

var remoteSchemes = []string{"s3", "s3a", "s3p", "gs", "oss", "abfs", "abfss", "wasb", "wasbs", "cos", "cosn", "obs", "hdfs", "viewfs"}

func schemeOf(directory string) string {
	scheme, _, _ := strings.Cut(strings.ToLower(directory), ":")
	return scheme
}

// IsRemote reports whether a checkpoint directory is on an object store or on HDFS.
func IsRemote(directory string) bool { return slices.Contains(remoteSchemes, schemeOf(directory)) }

// HiddenDirectory stands for a user's own in [Config.Overrides]. It keeps only a remote
// directory's scheme, since the storage's default speed and its limits depend on that.
func HiddenDirectory(directory string) string {
	if IsRemote(directory) {
		return schemeOf(directory) + "://hidden/somewhere"
	}
	return "file:///somewhere"
}
