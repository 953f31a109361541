package loader

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/ckptsim/ckptsim/internal/text/suggest"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// The forms of single values, each with the Go type that it gives.
var (
	text       = singleValue(parseText, schemaRef("text"))               // string
	vertexName = singleValue(parseText, vertexNameSchema)                // string
	onOff      = singleValue(units.ParseBool, schemaRef("switch"))       // bool
	offOn      = singleValue(parseNegatedBool, schemaRef("switch"))      // bool, for a model field that says the opposite
	count      = singleValue(parseInt, schemaRef("count"))               // int
	records    = singleValue(units.ParseCount, schemaRef("count"))       // int64
	seed       = singleValue(units.ParseUint, schemaRef("count"))        // uint64
	number     = singleValue(units.ParseNumber, schemaRef("amount"))     // float64
	duration   = singleValue(units.ParseDuration, schemaRef("duration")) // time.Duration
	moment     = checked(duration, warnIfAfterTheEnd)                    // time.Duration, from the start of the run

	size           = singleValue(units.ParseSize[model.Bytes], schemaRef("amount"))
	rate           = singleValue(units.ParseRate[model.Rate], schemaRef("amount"))
	bandwidth      = singleValue(units.ParseBandwidth[model.BytesPerSecond], schemaRef("bandwidth"))
	bandwidthLimit = singleValue(parseBandwidthLimit, schemaRef("bandwidth"))
	coreLimit      = singleValue(parseCoreLimit, amountOrUnlimitedSchema) // float64

	partition    = word("partitioner", model.Hash, model.Rebalance, model.Shuffle, model.Rescale, model.Forward, model.Broadcast, model.Global, model.Custom)
	start        = word("start", model.StartRunning, model.StartFresh)
	guarantee    = word("delivery guarantee", model.GuaranteeExactlyOnce, model.GuaranteeAtLeastOnce, model.GuaranteeNone)
	distribution = word("distribution", model.Constant, model.Exponential)

	savepointOrNot = either("place to start from", "checkpoint", "savepoint") // bool
	timeOrRecords  = either("thing to grow with", "records", "time")          // bool

	// countOrDuration needs [byHand], to say how many records a duration stands for.
	countOrDuration = &form{single: anyOf(schemaRef("count"), schemaRef("duration"))}
)

// word is the form of one of a few words. A message calls the word a noun.
func word[T ~string](noun string, words ...T) *form {
	names := make([]string, len(words))
	for i, w := range words {
		names[i] = string(w)
	}
	return singleValue(oneOf[T](noun, names), wordsSchema(names...))
}

// either is the form of one of two words, for a model field that says whether it is the second.
func either(noun, first, second string) *form {
	return singleValue(func(text string) (bool, error) {
		word, err := oneOf[string](noun, []string{first, second})(text)
		return word == second, err
	}, wordsSchema(first, second))
}

// oneOf returns a parser for words, in any letter case.
func oneOf[T ~string](noun string, names []string) func(string) (T, error) {
	return func(text string) (T, error) {
		if name, ok := matchWord(text, names...); ok {
			return T(name), nil
		}
		return "", fmt.Errorf("%s is not a known %s; %s", units.Quote(text), noun, suggest.Hint(text, names))
	}
}

func matchWord(text string, names ...string) (string, bool) {
	return suggest.Within(strings.TrimSpace(text), names, 0)
}

func isUnlimited(text string) bool {
	_, ok := matchWord(text, "unlimited")
	return ok
}

func parseText(text string) (string, error) { return text, nil }

func parseNegatedBool(text string) (bool, error) {
	on, err := units.ParseBool(text)
	return !on, err
}

func parseInt(text string) (int, error) {
	n, err := units.ParseCount(text)
	return int(min(n, math.MaxInt)), err
}

// parseCoreLimit reads a number of processors or "unlimited", which is 0 in the model.
func parseCoreLimit(text string) (float64, error) {
	if isUnlimited(text) {
		return 0, nil
	}
	// Kubernetes writes half a processor as 500m, which would be read as 500 million.
	if thousandths, ok := strings.CutSuffix(strings.TrimSpace(text), "m"); ok {
		text = thousandths + "e-3"
	}
	cores, err := units.ParseNumber(text)
	if err == nil && cores == 0 {
		err = errors.New("nothing runs on 0 cores; write a number such as 4, or unlimited")
	}
	return cores, err
}

// parseBandwidthLimit reads a bandwidth or "unlimited", which is 0 in the model.
func parseBandwidthLimit(text string) (model.BytesPerSecond, error) {
	if isUnlimited(text) {
		return 0, nil
	}
	b, err := units.ParseBandwidth[model.BytesPerSecond](text)
	if err == nil && b == 0 {
		err = errors.New("a bandwidth of 0 would move nothing; write one such as 100mb/s, or unlimited")
	}
	return b, err
}
