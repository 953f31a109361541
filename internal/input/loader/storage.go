package loader

import (
	"strings"

	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// defaultToRemoteStorage replaces the model's default, a local disk, if checkpoints go to remote
// storage. It must run before the field `cluster` is decoded, so that what the scenario states wins.
func (d *decoder) defaultToRemoteStorage() {
	if kind, _ := d.config.Storage(); kind != flinkconf.StorageFiles || !flinkconf.IsRemote(d.config.Value(flinkconf.KeyDirectory).Text) {
		return
	}
	d.job.Cluster.Storage.Latency, d.job.Cluster.Storage.Bandwidth = flinkconf.RemoteLatency, flinkconf.RemoteBandwidth

	stated := d.root.Get("cluster").Get("storage")
	var guesses []string
	if stated.Get("latency") == nil {
		guesses = append(guesses, "cluster.storage.latency is "+units.Duration(flinkconf.RemoteLatency))
	}
	if stated.Get("bandwidth") == nil {
		guesses = append(guesses, "cluster.storage.bandwidth is "+units.Bandwidth(flinkconf.RemoteBandwidth))
	}
	if len(guesses) > 0 {
		d.problems.Notef(d.config.Pos(flinkconf.KeyDirectory), "for a remote checkpoint directory, ckptsim guesses that %s; set your own if you know better",
			strings.Join(guesses, " and "))
	}
}
