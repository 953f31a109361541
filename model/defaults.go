package model

import (
	"math"
	"time"
)

// NewJob returns a job with no vertices and Flink 2.3's defaults, on one
// TaskManager with a loopback network and a local disk.
func NewJob(duration time.Duration) Job {
	return Job{
		Seed:     1,
		Duration: duration,
		Warmup:   duration / 4,
		Cluster: Cluster{
			TaskManagers: 1,
			Slots:        1,
			Network:      Network{Latency: loopbackLatency},
			Storage:      Storage{Latency: diskLatency, Bandwidth: diskBandwidth},
		},
		Checkpointing: Checkpointing{
			Mode:            ExactlyOnce,
			Timeout:         10 * time.Minute,
			MaxConcurrent:   1,
			SubtasksPerFile: 5,
			InlineThreshold: 20 * KiB,
		},
		Buffers: Buffers{
			SegmentSize:     32 * KiB,
			PerChannel:      2,
			FloatingPerGate: 8,
			MaxPerChannel:   10,
			Overdraft:       20,
			Timeout:         100 * time.Millisecond,
			TimeoutEnabled:  true,
			Traverse:        4,
		},
		Debloat: Debloat{
			Target:           time.Second,
			Period:           200 * time.Millisecond,
			Samples:          20,
			ThresholdPercent: 25,
			MinSize:          256,
			StartingSize:     KiB,
		},
		Table:             Table{LookupCapacity: 100},
		RocksDB:           RocksDB{WriteBuffer: 64 * MiB, TransferThreads: 4},
		WatermarkInterval: 200 * time.Millisecond,
		Failover: Failover{
			SlotTimeout:      5 * time.Minute,
			Heartbeat:        Heartbeat{Interval: 10 * time.Second, Timeout: 50 * time.Second, Refusals: 2},
			PromptCheckpoint: true,
		},
		Restart: RestartStrategy{
			FixedDelay:  FixedDelay{Attempts: 1, Delay: time.Second},
			FailureRate: FailureRate{MaxFailures: 1, Interval: time.Minute, Delay: time.Second},
			ExponentialDelay: ExponentialDelay{
				Initial:    time.Second,
				Max:        time.Minute,
				Multiplier: 1.5,
				Jitter:     0.1,
				ResetAfter: time.Hour,
				Attempts:   math.MaxInt32,
			},
		},
	}
}

// NewVertex returns a vertex that turns each record into one of 100 bytes, in
// a microsecond.
func NewVertex(name string, parallelism int) Vertex {
	return Vertex{
		Name:             name,
		Parallelism:      parallelism,
		Cost:             []time.Duration{time.Microsecond},
		CostDistribution: Constant,
		RecordSize:       100,
		Selectivity:      1,
	}
}
