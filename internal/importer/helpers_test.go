package importer_test

import (
	"testing"

	"github.com/ckptsim/ckptsim/internal/importer"
	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/model"
)

const (
	tuned     = "../../testdata/flink/tuned"
	unseen    = "../../testdata/flink/unseen"
	published = "../../results/accuracy"
)

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func importData(t testing.TB, data []byte) *importer.Imported {
	t.Helper()
	return must(importer.Options{Detail: model.Auto}.Import(t.Context(), must(dump.Read(t.Context(), data, ""))(t)))(t)
}
