package randomjob

import (
	"time"

	"pgregory.net/rapid"

	"github.com/ckptsim/ckptsim/model"
)

func randomOperators(t *rapid.T, v *model.Vertex) {
	if sometimes(t, "bundle") {
		v.Bundle = &model.Bundle{
			Keys:   oneOf[int64](t, "bundle keys", 0, 3, 1000),
			Local:  rapid.Bool().Draw(t, "local bundle"),
			Cost:   oneOf(t, "result cost", 0, 100*us),
			Window: oneOf(t, "local window", 0, 0, 300*ms),
		}
	}
	if sometimes(t, "async") {
		v.Async = &model.Async{
			Capacity: oneOf(t, "capacity", 0, 1, 30),
			Ordered:  rapid.Bool().Draw(t, "ordered"),
			Latency:  oneOf(t, "call latency", ms, 10*ms),
			Spread:   oneOf(t, "spread", 0, 1.5),
		}
	}
	if sometimes(t, "batch") {
		v.Batch = &model.Batch{
			Size:    oneOf[int64](t, "batch size", 0, 1, 200),
			Every:   oneOf(t, "batch period", 0, 250*ms),
			Cost:    oneOf(t, "batch cost", 0, 50*us),
			Latency: oneOf(t, "batch latency", 0, ms, 20*ms),
			Spread:  oneOf(t, "batch spread", 0, 0.5),
			InSync:  rapid.Bool().Draw(t, "in sync"),
		}
	}
	if sometimes(t, "commit") {
		v.Commit, v.Committer = oneOf(t, "commit time", ms, 80*ms), rapid.Bool().Draw(t, "committer")
	}
	if sometimes(t, "maybe transactions") && sometimes(t, "transactions") {
		v.TransactionTimeout = oneOf(t, "transaction timeout", 700*ms, time.Minute)
		v.Guarantee = oneOf(t, "guarantee", "", model.GuaranteeExactlyOnce, model.GuaranteeAtLeastOnce)
	}
	if v.State.Changed != nil {
		v.State.Flush = oneOf[model.BytesPerSecond](t, "flush", 0, 10<<20)
	}
	v.Waiting = oneOf(t, "waiting", 0, 0, 0.5, 1)
}

func randomSource(t *rapid.T, v *model.Vertex) {
	if v.Legacy = sometimes(t, "legacy"); v.Legacy {
		v.FirstRead = oneOf[int64](t, "first read", 0, 200)
	}
	v.IdleTimeout = oneOf(t, "idle timeout", 0, 0, 300*ms)
	if len(v.Rate) > 0 && sometimes(t, "splits") {
		v.Splits = []model.Split{{Share: 3}, {Share: 1, Backlog: 500}, {}}[:rapid.IntRange(1, 3).Draw(t, "split count")]
	}
}

func randomEdge(t *rapid.T, in *model.Input, parallelism int) {
	if !sometimes(t, "edge of its own") {
		return
	}
	for range oneOf(t, "input costs", 0, 1, parallelism) {
		in.Cost = append(in.Cost, oneOf(t, "input cost", 50*us, 300*us, 2*ms))
	}
	in.RecordSize = oneOf[model.Bytes](t, "edge record size", 0, 13, 700)
	in.Selectivity = oneOf(t, "edge selectivity", nil, new(0.0), new(0.1), new(3.5))
	in.Silent = sometimes(t, "silent input")
	in.InSink = sometimes(t, "in sink")
}

func randomOperatorOptions(t *rapid.T, job *model.Job) {
	job.WatermarkInterval = oneOf(t, "watermark interval", 200*ms, 20*ms, 0)
	job.Table = model.Table{
		MiniBatch:        !sometimes(t, "no mini-batch"),
		MiniBatchSize:    oneOf[int64](t, "mini-batch size", 0, 10, 1000),
		MiniBatchLatency: oneOf(t, "mini-batch latency", 50*ms, time.Second),
		LookupCapacity:   oneOf(t, "lookup capacity", 100, 4),
		LookupUnordered:  rapid.Bool().Draw(t, "lookup unordered"),
	}
	job.RocksDB = model.RocksDB{
		WriteBuffer:     oneOf(t, "write buffer", 64*model.MiB, 64*model.KiB),
		TransferThreads: oneOf(t, "transfer threads", 4, 1),
	}
	job.Checkpointing.SinkEdges = oneOf(t, "sink edges", model.SinkEdgesInside, model.SinkEdgesUpstream, model.SinkEdgesNone)
}

func randomPlacement(t *rapid.T, job *model.Job) {
	c := &job.Cluster
	c.Cores = oneOf(t, "cores", 0, 0, 0.5, 2)
	c.BufferCost = oneOf(t, "buffer cost", 0, 0, 100*us)
	c.RPCDelay = oneOf(t, "RPC delay", 0, 0, 0, 40_000*us)
	c.LoadBalance = oneOf(t, "load balance", "", model.BalanceSlots, model.BalanceMinResources, model.BalanceTasks)
	c.RandomSlots, c.RandomFiles = sometimes(t, "random slots"), sometimes(t, "random files")
	for i := range job.Vertices {
		v := &job.Vertices[i]
		v.SlotSharingGroup = oneOf(t, "slot sharing group", "", "", "", "other")
		if sometimes(t, "pins") {
			v.TaskManagers = rapid.SliceOfN(rapid.IntRange(0, max(0, c.TaskManagers-1)), v.Parallelism, v.Parallelism).Draw(t, "hosts")
			v.ChannelStateFiles = rapid.SliceOfN(rapid.IntRange(0, 1), v.Parallelism, v.Parallelism).Draw(t, "files")
		}
	}
}
