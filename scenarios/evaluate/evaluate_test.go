package evaluate_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/scenarios"
	"github.com/ckptsim/ckptsim/scenarios/evaluate"
)

func builtin(names ...string) (files []scenarios.File) {
	for _, name := range names {
		data, _ := scenarios.Builtin(name)
		files = append(files, scenarios.File{Name: name, Data: data})
	}
	return files
}

func Example() {
	e, err := evaluate.Load(builtin("slow-keyed"), []string{"timeout", "mine: deadline deadline=500ms"}, scenarios.Options{})
	if err != nil {
		panic(err)
	}
	result, err := e.Run(context.Background(), evaluate.Options{Seeds: 3})
	if err != nil {
		panic(err)
	}
	row := result.Rows[1]
	fmt.Println(row.Policy, "persists less:", row.Persisted.High < 0)
	// Output: mine persists less: true
}

func run(t *testing.T, files []scenarios.File, policies []string, set ...string) *evaluate.Result {
	t.Helper()
	e, err := evaluate.Load(files, policies, scenarios.Options{Set: set})
	if err != nil {
		t.Fatal(err)
	}
	result, err := e.Run(t.Context(), evaluate.Options{Seeds: 3})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestTheIntervalIsThatOfThePairedDifferences(t *testing.T) {
	files := builtin("slow-keyed")
	var differences [3]float64
	for seed := range differences {
		for variant, sign := range map[string]float64{"aligned": -1, "timeout": 1} {
			s, err := scenarios.Load("job", files[0].Data, scenarios.Options{Variant: variant, Seed: new(uint64(seed + 1))})
			if err != nil {
				t.Fatal(err)
			}
			result, err := model.Run(t.Context(), s.Variants[0].Job, model.Options{})
			if err != nil {
				t.Fatal(err)
			}
			differences[seed] += sign * float64(summary.Of(s.Variants[0].Job, result).Duration.P90)
		}
	}
	mean, squares := (differences[0]+differences[1]+differences[2])/3, 0.0
	for _, d := range differences {
		squares += (d - mean) * (d - mean)
	}
	const student = 4.303 // for 95% and two degrees of freedom
	half := student * math.Sqrt(squares/2/3)

	rows := run(t, files, []string{"aligned", "timeout", "again: aligned"}).Rows
	if got := rows[1].Duration; got.Pairs != 3 || math.Abs(got.Low-(mean-half)) > 0.1 || math.Abs(got.High-(mean+half)) > 0.1 {
		t.Errorf("got %+v, want %v ± %v", got, mean, half)
	}
	// Seeds differ, but a policy does not differ from itself.
	if got := rows[2].Duration; got.Low != 0 || got.High != 0 || half == 0 {
		t.Errorf("got %+v", got)
	}
}

func TestFailedCheckpointsAreCountedAndTimed(t *testing.T) {
	r := run(t, builtin("slow-keyed", "healthy"), []string{"unaligned", "aligned"},
		"execution.checkpointing.timeout=2s", "execution.checkpointing.tolerable-failed-checkpoints=100")
	expired, healthy, overall := r.Rows[1], r.Rows[3], r.Overall[1]
	if expired.Failed < 30 || expired.Duration.Mean != 2000 || !expired.DurationAtLeast || expired.Persisted.Seeds != 0 || expired.Failures.Low < 5 {
		t.Errorf("got %+v", expired)
	}
	if overall.Failed != expired.Failed || !overall.DurationAtLeast || math.Abs(overall.Duration.Mean-(2000+healthy.Duration.Mean)/2) > 0.01 {
		t.Errorf("over all, got %+v", overall)
	}
	// Only healthy has persisted data under both policies.
	if r.Overall[0].Persisted.Mean != r.Rows[2].Persisted.Mean {
		t.Errorf("over all, got %+v", r.Overall[0].Persisted)
	}
}

func TestEachPointIsAnEvaluationOfItsOwn(t *testing.T) {
	const timeout, deadline = "execution.checkpointing.aligned-checkpoint-timeout", "policy-options.deadline"
	files, short := builtin("slow-keyed", "healthy"), scenarios.Options{Set: []string{"duration=15s"}}
	e, err := evaluate.LoadVaried(files, []string{"fixed: timeout " + timeout + "=2s", "timeout", "deadline"},
		[]evaluate.Axis{{Key: timeout, Values: []string{"0s", "500ms"}}, {Key: deadline, Values: []string{"300ms"}}}, short)
	if err != nil {
		t.Fatal(err)
	}
	r, err := e.Run(t.Context(), evaluate.Options{Seeds: 3})
	if err != nil {
		t.Fatal(err)
	}
	for point, value := range []string{"0s", "500ms"} {
		alone := run(t, files, []string{
			"fixed: timeout " + timeout + "=2s", "timeout: timeout " + timeout + "=" + value, "deadline: deadline deadline=300ms " + timeout + "=" + value,
		}, short.Set...)
		got := slices.Concat(r.Rows[3*point:][:3], r.Rows[6+3*point:][:3], r.Overall[3*point:][:3])
		for i, want := range slices.Concat(alone.Rows, alone.Overall) {
			if want.Point = timeout + "=" + value + ", " + deadline + "=300ms"; got[i] != want {
				t.Errorf("got %+v\nwant %+v", got[i], want)
			}
		}
	}
}

func TestARatioIsThatOfTheMeans(t *testing.T) {
	rows := run(t, builtin("slow-keyed"), []string{"aligned", "unaligned", "again: aligned"}).Rows
	// The interval of the difference is far wider than unaligned's whole duration, but the ratio is well known.
	got, want := rows[1].Duration.Ratio, rows[1].Duration.Mean/rows[0].Duration.Mean
	if math.Abs(got.Value/want-1) > 1e-4 || got.Low >= want || got.High <= want || got.High > 1.1*got.Low {
		t.Errorf("got %+v, want about %v", got, want)
	}
	if same := rows[2].Duration.Ratio; same != (evaluate.Ratio{Pairs: 3, Value: 1, Low: 1, High: 1}) || rows[1].Persisted.Ratio.Pairs != 0 {
		t.Errorf("to itself the ratio is %+v, and to 0 it is %+v", same, rows[1].Persisted.Ratio)
	}
}

func TestAFaultyPlanNamesItsCause(t *testing.T) {
	for policy, want := range map[string]string{
		"timeout":                 "two policies are called",
		"deadlin":                 "did you mean `deadline`",
		"deadline 1s":             "is not a policy",
		"deadline dedline=1s":     `"dedline" is no option of deadline`,
		"deadline deadline=soon":  "is not a duration",
		"aligned policy=deadline": "names its policy twice",
		"":                        "is not a policy",
	} {
		_, err := evaluate.Load(builtin("join"), []string{"timeout", policy}, scenarios.Options{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v; want %s", policy, err, want)
		}
	}
}

func FuzzPolicy(f *testing.F) {
	f.Add("a label: timeout duration=1 s vertices.join.cost=[1ms, 2ms]")
	f.Fuzz(func(t *testing.T, policy string) {
		if e, err := evaluate.Load(builtin("join"), []string{"aligned", policy}, scenarios.Options{}); (e == nil) == (err == nil) {
			t.Fatalf("got %v and %v", e, err)
		}
	})
}
