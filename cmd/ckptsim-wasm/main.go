//go:build js && wasm

// Ckptsim-wasm runs the workbench's engine in a browser's worker. It gives worker.js
// one function, answer(path, body, onProgress), which returns {failed, body}.
//
// A request keeps the worker's only thread until it is answered, so the page
// cancels one by ending the worker.
package main

import (
	"context"
	"net/url"
	"syscall/js"

	"github.com/ckptsim/ckptsim/internal/workbench"
	"github.com/ckptsim/ckptsim/model"
)

func main() {
	js.Global().Set("answer", js.FuncOf(func(_ js.Value, args []js.Value) any {
		target, err := url.Parse(args[0].String())
		if err != nil {
			panic(err) // the page makes the path
		}
		body := make([]byte, args[1].Length())
		js.CopyBytesToGo(body, args[1])
		bench := &workbench.Bench{Detail: model.Auto, Progress: func(text string) { args[2].Invoke(text) }}
		reply, failed := bench.Answer(context.Background(), target, body)
		out := js.Global().Get("Uint8Array").New(len(reply))
		js.CopyBytesToJS(out, reply)
		return map[string]any{"failed": failed, "body": out}
	}))
	select {}
}
