// Package workbench is a page on which one changes a job, and watches what its
// checkpoints do.
//
// The page holds no model. It sends a scenario's text to a [Bench], which calls
// the functions that the commands call, keeps nothing between requests, and
// touches no file and no network. A Bench has two hosts: [Serve], and the program
// cmd/ckptsim-wasm, which runs it in a browser's worker. Only the first uses
// package net/http, which would make the second's download a megabyte larger.
package workbench

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"

	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/model/barrier"
)

// Bench answers the page's requests.
type Bench struct {
	// Policies are those that a scenario can name, beside the built-in ones.
	Policies []barrier.Spec
	Detail   model.Detail
	// Progress, if set, hears in a few words how far a long request is. It is called from several goroutines.
	Progress func(text string)
}

func (b *Bench) tell(progress string) {
	if b.Progress != nil {
		b.Progress(progress)
	}
}

// Answer carries a request out. Its target is a path with any query, such as
// /api/figures. If it fails, the reply lists the problems, as JSON.
func (b *Bench) Answer(ctx context.Context, target *url.URL, body []byte) (reply []byte, failed bool) {
	reply, err := b.answer(ctx, target, body)
	if err != nil {
		return failureOf(err), true
	}
	return reply, false
}

const openPath = "/api/open"

func (b *Bench) answer(ctx context.Context, target *url.URL, body []byte) ([]byte, error) {
	switch target.Path {
	case "/api/catalogue":
		return builtins()
	case "/api/primer":
		return primerHTML()
	case openPath:
		return b.open(ctx, target.Query(), body)
	case "/api/edit":
		return withJSON(ctx, body, b.edit)
	case "/api/form":
		return withJSON(ctx, body, b.form)
	case "/api/figures":
		return withJSON(ctx, body, b.figures)
	case "/api/settled":
		return withJSON(ctx, body, b.settled)
	case "/api/section":
		return withJSON(ctx, body, b.section)
	case "/api/advice":
		return withJSON(ctx, body, b.advice)
	case "/api/report":
		return withJSON(ctx, body, b.report)
	case "/api/run":
		return withJSON(ctx, body, b.run)
	case "/api/history":
		return withJSON(ctx, body, histories)
	case "/api/lab":
		return withJSON(ctx, body, b.lab)
	}
	return nil, errMalformed
}

func withJSON[T any](ctx context.Context, body []byte, do func(context.Context, T) ([]byte, error)) ([]byte, error) {
	var request T
	if err := json.Unmarshal(body, &request); err != nil {
		return nil, fmt.Errorf("%w: %w", errMalformed, err)
	}
	return do(ctx, request)
}
