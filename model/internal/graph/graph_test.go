package graph

import (
	"slices"
	"testing"
)

// The vectors are those of Flink's own classes.
func TestKeysGoWhereFlinkSendsThem(t *testing.T) {
	for hashCode, want := range map[int32]int{
		0: 593689054, 1: 68075478, 2: 1085422463, 3: 847579505, 42: 1134849565, -1: 1982413648, 97: 1455541201,
	} {
		if got := murmur(hashCode); got != want {
			t.Errorf("murmur(%d) = %d, want %d", hashCode, got, want)
		}
	}
	if got, want := KeyShares(4, 0, 4, 0), []float64{0, 0, 2, 2}; !slices.Equal(got, want) {
		t.Errorf("four keys on four subtasks: got %v, want %v", got, want)
	}
	for parallelism, want := range map[int]int{1: 128, 85: 128, 86: 256, 171: 256, 172: 512, 32768: 32768} {
		if got := defaultMaxParallelism(parallelism); got != want {
			t.Errorf("parallelism %d has %d key groups, want %d", parallelism, got, want)
		}
	}
}

func TestBothEndsOfAPointwiseEdgeAgree(t *testing.T) {
	for p := 1; p <= 12; p++ {
		for q := 1; q <= 12; q++ {
			e := Edge{pointwise: true, producers: p, consumers: q}
			for i := range p {
				for j := range q {
					out, in := e.Consumers(i), e.Producers(j)
					if (out.From <= j && j < out.To) != (in.From <= i && i < in.To) {
						t.Fatalf("%d to %d: producer %d feeds %v, but consumer %d reads %v", p, q, i, out, j, in)
					}
				}
			}
		}
	}
}

func TestPlacement(t *testing.T) {
	rescale := []Vertex{{Parallelism: 2}, {Parallelism: 4, Inputs: []Input{{Pointwise: true}}}}
	wide := []Vertex{{Parallelism: 5, Inputs: []Input{{From: 1}}}, {Parallelism: 1}}
	for name, c := range map[string]struct {
		vertices []Vertex
		cluster  Cluster
		want     []int
	}{
		"a rescale's consumers join their producers": {rescale, Cluster{TaskManagers: 4}, []int{0, 1, 0, 2, 1, 3}},
		"slots are split evenly":                     {wide, Cluster{TaskManagers: 2}, []int{0, 0, 0, 1, 1, 0}},
		"or fill one TaskManager after another":      {wide, Cluster{Slots: 4}, []int{0, 0, 0, 0, 1, 0}},
		"spare TaskManagers stay empty":              {wide, Cluster{TaskManagers: 50}, []int{0, 1, 2, 3, 4, 0}},
	} {
		var got []int
		for _, s := range New(c.vertices, c.cluster).Subtasks {
			got = append(got, s.TaskManager)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestSubtasksOfATaskManagerShareFiles(t *testing.T) {
	g := New([]Vertex{{Parallelism: 4}, {Parallelism: 4, Inputs: []Input{{}}}}, Cluster{TaskManagers: 2, SubtasksPerFile: 3})
	var got []int
	for _, s := range g.Subtasks {
		got = append(got, s.File)
	}
	if want := []int{0, 0, 1, 1, 0, 2, 1, 3}; !slices.Equal(got, want) || !slices.Equal(g.FileMembers, []int{3, 3, 1, 1}) {
		t.Errorf("got files %v of sizes %v, want %v", got, g.FileMembers, want)
	}
}
