// Package site builds the workbench as static files, with its engine as WebAssembly.
package site

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/ckptsim/ckptsim/internal/workbench"
)

// MaxSize bounds the files together, as they are stored and sent.
const MaxSize = 10_000_000

// Files returns the site's files by name. It needs only the go command, run inside the module.
// The linker gets ldflags beside its usual ones.
func Files(ldflags string) (map[string][]byte, error) {
	files, err := workbench.Files(workbench.Worker)
	if err != nil {
		return nil, err
	}
	if files[workbench.EngineFile], err = engine(ldflags); err != nil {
		return nil, err
	}
	// Go's glue code must be that of the compiler which built the engine.
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return nil, err
	}
	if files["wasm_exec.js"], err = os.ReadFile(filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "wasm_exec.js")); err != nil {
		return nil, err
	}
	if size := Size(files); size > MaxSize {
		return nil, fmt.Errorf("the static workbench has %d bytes, and may have %d", size, MaxSize)
	}
	return files, nil
}

// Size is that of all the files.
func Size(files map[string][]byte) (size int) {
	for _, data := range files {
		size += len(data)
	}
	return size
}

// engine is gzipped here, so that the download is small on a web server that compresses nothing.
func engine(ldflags string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "ckptsim-site")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	program := filepath.Join(dir, "engine.wasm")
	build := exec.Command("go", "build", "-trimpath", "-ldflags", "-s -w "+ldflags, "-o", program, "github.com/ckptsim/ckptsim/cmd/ckptsim-wasm")
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	build.Stderr = os.Stderr
	if err := build.Run(); err != nil {
		return nil, fmt.Errorf("building for js/wasm: %w", err)
	}
	data, err := os.ReadFile(program)
	if err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	z, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression) // the level is valid
	_, err = z.Write(data)
	err = errors.Join(err, z.Close())
	return packed.Bytes(), err
}
