package model

import (
	"math/bits"
	"time"

	"github.com/ckptsim/ckptsim/model/internal/fixed"
)

// histogram holds weighted times to within 0.2%, in memory that does not grow
// with their number. Each power of 2 is cut into equal buckets.
type histogram struct {
	weights []int64
	total   int64
	samples int
}

const bucketBits = 8

func (h *histogram) add(d time.Duration, weight int64) {
	shift := max(0, bits.Len64(uint64(d))-bucketBits-1)
	bucket := shift<<bucketBits + int(d>>shift)
	if more := bucket + 1 - len(h.weights); more > 0 {
		h.weights = append(h.weights, make([]int64, more)...)
	}
	h.weights[bucket] += weight
	h.total += weight
	h.samples++
}

// quantile is the middle of the bucket that holds a percentile; 0 with no samples.
func (h *histogram) quantile(percent int64) time.Duration {
	below := fixed.MulDiv(h.total, percent, 100)
	for bucket, weight := range h.weights {
		if below -= weight; below < 0 {
			shift := max(0, bucket>>bucketBits-1)
			return time.Duration(bucket-shift<<bucketBits)<<shift + 1<<shift/2
		}
	}
	return 0
}
