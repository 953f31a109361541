package graph

import (
	"math"
	"math/bits"

	"github.com/ckptsim/ckptsim/sim"
)

// KeyShares is each subtask's weight when the integers below count are keys,
// with Zipf weights, in Flink's key groups. A maxParallelism of 0 is derived.
func KeyShares(count int, zipf float64, parallelism, maxParallelism int) []float64 {
	if maxParallelism == 0 {
		maxParallelism = defaultMaxParallelism(parallelism)
	}
	shares := make([]float64, parallelism)
	for key := range count {
		weight := 1.0
		if zipf != 0 {
			weight = sim.Zipf(key+1, zipf)
		}
		group := murmur(int32(key)) % maxParallelism
		shares[group*parallelism/maxParallelism] += weight
	}
	return shares
}

func defaultMaxParallelism(parallelism int) int {
	powerOfTwo := 1 << bits.Len(uint(parallelism+parallelism/2-1))
	return min(max(powerOfTwo, 128), 32768)
}

// murmur is MurmurHash3 of one word, made non-negative as Flink does.
func murmur(hashCode int32) int {
	h := bits.RotateLeft32(uint32(hashCode)*0xcc9e2d51, 15) * 0x1b873593
	h = (bits.RotateLeft32(h, 13)*5 + 0xe6546b64) ^ 4
	h = (h ^ h>>16) * 0x85ebca6b
	h = (h ^ h>>13) * 0xc2b2ae35
	signed := int32(h ^ h>>16)
	if signed == math.MinInt32 {
		return 0
	}
	return int(max(signed, -signed))
}
