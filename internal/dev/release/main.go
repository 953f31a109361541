// Release builds the archives of a release, with their checksums, in dist/.
// From the repository's root:
//
//	go run ./internal/dev/release [VERSION]
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing/fstest"
	"time"

	"github.com/ckptsim/ckptsim/internal/host/atomicfile"
	"github.com/ckptsim/ckptsim/internal/host/version"
)

const (
	dist  = "dist"
	stamp = "-X github.com/ckptsim/ckptsim/internal/host/version.Number="
)

var (
	semantic = regexp.MustCompile(`^\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?$`)
	// epoch dates every file, so that a release builds to the same bytes again.
	epoch = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)
)

func main() {
	log.SetFlags(0)
	number := version.Number
	if len(os.Args) > 1 {
		number = strings.TrimPrefix(os.Args[1], "v")
	}
	if len(os.Args) > 2 || !semantic.MatchString(number) {
		log.Fatal("usage: go run ./internal/dev/release [VERSION], where VERSION is like 1.2.3 or 1.2.3-rc.1")
	}
	if err := release(number); err != nil {
		log.Fatal(err)
	}
}

func release(number string) error {
	if err := os.MkdirAll(dist, 0o777); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, system := range []string{"linux", "darwin", "windows"} {
		for _, arch := range []string{"amd64", "arm64"} {
			files, err := contents(number, system, arch)
			if err != nil {
				return err
			}
			name, pack := fmt.Sprintf("ckptsim-%s-%s-%s", number, system, arch), tarball
			if system == "windows" {
				name, pack = name+".zip", zipped
			} else {
				name += ".tar.gz"
			}
			sum := sha256.New()
			path := filepath.Join(dist, name)
			if err := atomicfile.Write(path, func(w io.Writer) error { return pack(io.MultiWriter(w, sum), files) }); err != nil {
				return err
			}
			fmt.Fprintf(&sums, "%x  %s\n", sum.Sum(nil), name)
			fmt.Println(path)
		}
	}
	return atomicfile.WriteBytes(filepath.Join(dist, "SHA256SUMS"), sums.Bytes())
}

// contents builds the program, and gathers what goes in its archive.
func contents(number, system, arch string) (fs.FS, error) {
	dir, err := os.MkdirTemp("", "ckptsim-release")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	program := filepath.Join(dir, "ckptsim")
	if system == "windows" {
		program += ".exe"
	}
	build := exec.Command("go", "build", "-trimpath", "-ldflags", "-s -w "+stamp+number, "-o", program, "./cmd/ckptsim")
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch, "GOAMD64=v1")
	build.Stderr = os.Stderr
	if err := build.Run(); err != nil {
		return nil, fmt.Errorf("building for %s/%s: %w", system, arch, err)
	}

	files := fstest.MapFS{}
	licences, _ := filepath.Glob("LICENSE*")
	for _, path := range append(licences, "README.md", program) {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		files[filepath.Base(path)] = &fstest.MapFile{Data: data, Mode: 0o644, ModTime: epoch}
	}
	files[filepath.Base(program)].Mode = 0o755
	return files, nil
}

func tarball(w io.Writer, files fs.FS) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	return errors.Join(archive.AddFS(files), archive.Close(), compressed.Close())
}

func zipped(w io.Writer, files fs.FS) error {
	archive := zip.NewWriter(w)
	return errors.Join(archive.AddFS(files), archive.Close())
}
