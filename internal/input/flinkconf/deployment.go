package flinkconf

import (
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/text/problem"
)

// Deployment is what the config files say beside Flink's options.
type Deployment struct {
	// File is the one that covers the most. It is zero if there is no config file.
	File   problem.Pos
	Covers Coverage
	// Operator says that the Kubernetes operator runs the job.
	Operator       bool
	UpgradeMode    UpgradeMode // "" if it is not stated
	UpgradeModePos problem.Pos
}

// Coverage says how much of a cluster's configuration a file holds, and so what it
// means that the file is silent on an option.
type Coverage int

const (
	// CoversJob is for a scenario, a SQL script, a shell script and a session job.
	// The cluster has a config file besides, so silence says nothing.
	CoversJob Coverage = iota
	// CoversPart is for a cluster's options that may be only some of them: an excerpt,
	// a chart's values, or a container that gets more from elsewhere.
	CoversPart
	// CoversCluster is for all of a cluster's options. One that is not there has its
	// default, unless the job's code sets it.
	CoversCluster
)

// UpgradeMode is the state from which the Kubernetes operator starts a changed job.
type UpgradeMode string

// The upgrade modes.
const (
	UpgradeLastState UpgradeMode = "last-state"
	UpgradeSavepoint UpgradeMode = "savepoint"
	UpgradeStateless UpgradeMode = "stateless"
)

// Deployment returns what [Config.DeployedBy] found.
func (c *Config) Deployment() Deployment { return c.deployment }

// DeployedBy names the config files whose layers are among c's. assumed says that
// neither they nor anything else stated the version.
func (c *Config) DeployedBy(files []File, assumed bool) {
	c.files, c.assumed = files, assumed
	d := &c.deployment
	for _, f := range files {
		own := f.deployment
		if own.Covers >= d.Covers {
			d.File, d.Covers = own.File, own.Covers
		}
		if own.UpgradeMode != "" {
			d.UpgradeMode, d.UpgradeModePos = own.UpgradeMode, own.UpgradeModePos
		}
		d.Operator = d.Operator || own.Operator
	}
}

func (r *reader) coverage() Coverage {
	reaches := func(to process) bool {
		return slices.ContainsFunc(r.parts, func(p part) bool { return p.to == to })
	}
	switch format := r.file.Format; {
	case format == ConfigYAML || format == LegacyYAML:
		if slices.ContainsFunc(r.file.Settings, startsJobManager) {
			return CoversCluster
		}
		return CoversPart
	case format == Script || !reaches(wholeCluster) && !reaches(jobManager):
		return CoversJob
	case format == Helm || r.incomplete:
		return CoversPart
	}
	return CoversCluster
}

// startsJobManager tells a whole config file from an excerpt: a JobManager does not start
// without its memory, and the file that Flink comes with also has its address.
func startsJobManager(s Setting) bool {
	return strings.HasPrefix(s.Key, "jobmanager.memory.") || strings.HasPrefix(s.Key, "jobmanager.rpc.") || strings.HasPrefix(s.Key, "jobmanager.heap.")
}

// Storage is where a job's checkpoints go.
type Storage int

const (
	// StorageUnstated means that no option names a storage or a directory. Flink then
	// takes the JobManager's memory, unless options that are not known say otherwise.
	StorageUnstated Storage = iota
	// StorageJobManager is the JobManager's memory, by name. A directory then gets only the metadata.
	StorageJobManager
	// StorageFiles is a directory.
	StorageFiles
	// StorageNoDirectory is the storage "filesystem" without the directory that it needs.
	StorageNoDirectory
	// StorageOther is a factory's class, or a variable.
	StorageOther
)

// Storage follows Flink's CheckpointStorageLoader. key is the option that decides.
func (c *Config) Storage() (storage Storage, key string) {
	named := strings.ToLower(c.Value(KeyStorage).Text)
	switch {
	case c.version.Major == 1 && strings.EqualFold(c.Value(KeyBackend).Text, "jobmanager"): // an old backend is its own storage
		return StorageJobManager, KeyBackend
	case named == "jobmanager":
		return StorageJobManager, KeyStorage
	case named != "" && named != "filesystem":
		return StorageOther, KeyStorage
	case c.Value(KeyDirectory).Text != "":
		return StorageFiles, KeyDirectory
	case named == "filesystem":
		return StorageNoDirectory, KeyStorage
	}
	return StorageUnstated, KeyDirectory
}
