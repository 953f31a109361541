package main

import "testing"

func TestFormulas(t *testing.T) {
	// For a cost of 48 s: √(2·48·600) = 240, and 240·(1 + 0.2/3 + 0.04/9) = 257.07.
	if y, d := young(48), daly(48); y != 240 || d != 257 {
		t.Errorf("Young gives %v s and Daly %v s", y, d)
	}
}

func TestLossesArePairedBySeed(t *testing.T) {
	s := study{intervals: []seconds{10, 20, 30}, runs: map[seconds]figures{
		10: {useful: {48, 98, 148}}, // always 2 behind, though the seeds differ by much more
		20: {useful: {50, 100, 150}},
		30: {useful: {50, 99, 148}}, // Student's factor for three seeds is 4.303
	}}
	for interval, want := range map[seconds]string{10: "2.00 ± 0.00%", 20: "0.00 ± 0.00%", 30: "1.00 ± 2.48%"} {
		if got := s.loss(interval).String(); got != want {
			t.Errorf("%v s loses %s, want %s", interval, got, want)
		}
	}
	if got, want := s.bestWithTies(), "20 s (20 to 30)"; got != want {
		t.Errorf("the best is %s, want %s", got, want)
	}
}
