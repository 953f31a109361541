package loader

import (
	"strings"
	"testing"
	"time"

	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/model"
)

func TestARemoteDirectoryIsNoLocalDisk(t *testing.T) {
	const onS3 = "config: {{c}interval: 1s, {c}dir: 's3://bucket/path'}\n"
	disk := model.NewJob(time.Second).Cluster.Storage
	remote := model.Storage{Latency: flinkconf.RemoteLatency, Bandwidth: flinkconf.RemoteBandwidth}
	for _, c := range []struct {
		scenario, conf, set string
		want                model.Storage
		note                string
	}{
		{onS3, "", "seed=1", remote, "latency is 100 ms and cluster.storage.bandwidth is 50 MiB/s;"},
		{"", "{c}interval: 1s\nstate.checkpoints.dir: HDFS://host/path", "seed=1", remote, "c.yaml:2: for a remote"},
		{onS3 + "cluster.storage.latency: 1s", "", "seed=1", model.Storage{Latency: time.Second, Bandwidth: flinkconf.RemoteBandwidth}, "guesses that cluster.storage.bandwidth is 50 MiB/s;"},
		{onS3 + "cluster: {storage: {latency: 0}}", "", "cluster.storage.bandwidth=unlimited", model.Storage{}, ""},
		{onS3, "", "{c}dir=file:///path", disk, ""},
		{onS3, "", "{c}storage=jobmanager", disk, ""},
	} {
		name := ""
		if c.conf != "" {
			name = "c.yaml"
		}
		v, s := under(t, oneVertex+c.scenario, name, c.conf, c.set)
		notes := strings.Join(s.Notes, "\n")
		if got := v.Job.Cluster.Storage; got != c.want || !strings.Contains(notes, c.note) || c.note == "" && strings.Contains(notes, "guesses") {
			t.Errorf("%+v: got %+v, with the notes %q", c, got, notes)
		}
	}
}
