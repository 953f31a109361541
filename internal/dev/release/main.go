// Release builds the archives of a release, with their checksums, in dist/.
// From the repository's root:
//
//	go run ./internal/dev/release [VERSION]
//
// With --workbench DIR it only writes the static workbench into that folder.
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
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing/fstest"
	"time"

	"github.com/spf13/pflag"

	"github.com/ckptsim/ckptsim/internal/dev/site"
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
	dir := pflag.String("workbench", "", "only write the workbench's static files into `DIR`")
	pflag.Parse()
	if pflag.NArg() > 0 {
		version.Number = strings.TrimPrefix(pflag.Arg(0), "v") // the workbench's page shows it too
	}
	if pflag.NArg() > 1 || !semantic.MatchString(version.Number) {
		log.Fatal("usage: go run ./internal/dev/release [--workbench DIR] [VERSION], where VERSION is like 1.2.3 or 1.2.3-rc.1")
	}
	build := release
	if *dir != "" {
		build = func(number string) error { return writeWorkbench(number, *dir) }
	}
	if err := build(version.Number); err != nil {
		log.Fatal(err)
	}
}

func release(number string) error {
	if err := os.MkdirAll(dist, 0o777); err != nil {
		return err
	}
	var sums bytes.Buffer
	archive := func(name string, pack func(io.Writer, fs.FS) error, files fs.FS) error {
		sum, name := sha256.New(), fmt.Sprintf("ckptsim-%s-%s", number, name)
		file := filepath.Join(dist, name)
		err := atomicfile.Write(file, func(w io.Writer) error { return pack(io.MultiWriter(w, sum), files) })
		if err == nil {
			fmt.Fprintf(&sums, "%x  %s\n", sum.Sum(nil), name)
			fmt.Println(file)
		}
		return err
	}
	for _, system := range []string{"linux", "darwin", "windows"} {
		for _, arch := range []string{"amd64", "arm64"} {
			files, err := contents(number, system, arch)
			if err != nil {
				return err
			}
			ending, pack := ".tar.gz", tarball
			if system == "windows" {
				ending, pack = ".zip", zipped
			}
			if err := archive(system+"-"+arch+ending, pack, files); err != nil {
				return err
			}
		}
	}
	static, err := site.Files(stamp + number)
	if err != nil {
		return err
	}
	files := fstest.MapFS{}
	for name, data := range static {
		files[name] = &fstest.MapFile{Data: data, Mode: 0o644, ModTime: epoch}
	}
	if err := archive("workbench.zip", zipped, files); err != nil {
		return err
	}
	return atomicfile.WriteBytes(filepath.Join(dist, "SHA256SUMS"), sums.Bytes())
}

func writeWorkbench(number, dir string) error {
	files, err := site.Files(stamp + number)
	if err == nil {
		err = os.MkdirAll(dir, 0o777)
	}
	if err != nil {
		return err
	}
	for name, data := range files {
		if err := atomicfile.WriteBytes(filepath.Join(dir, name), data); err != nil {
			return err
		}
	}
	fmt.Printf("wrote %d files to %s (%.1f MB); put them in one folder of any web server\n", len(files), dir, float64(site.Size(files))/1e6)
	return nil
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

	files, err := manual(os.DirFS("."))
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(program)
	files[filepath.Base(program)] = &fstest.MapFile{Data: data, Mode: 0o755, ModTime: epoch}
	return files, err
}

// manual is the README and the docs with their pictures. The labs send a student to the primer there.
func manual(repository fs.FS) (fstest.MapFS, error) {
	files := fstest.MapFS{}
	for _, pattern := range []string{"LICENSE*", "README.md", "CHANGELOG.md", "docs/*.md", "results/*.png", "results/*/*.png"} {
		names, _ := fs.Glob(repository, pattern) // the pattern is valid
		for _, name := range names {
			data, err := fs.ReadFile(repository, name)
			if err != nil {
				return nil, err
			}
			files[name] = &fstest.MapFile{Data: data, Mode: 0o644, ModTime: epoch}
			for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
				files[dir] = &fstest.MapFile{Mode: fs.ModeDir | 0o755, ModTime: epoch} // or it would unpack as read-only
			}
		}
	}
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
