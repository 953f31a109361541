package main

import (
	"os"
	"path"
	"regexp"
	"testing"
)

func TestAnArchiveHasThePrimerAndEveryPictureOfTheManual(t *testing.T) {
	files, err := manual(os.DirFS("../../.."))
	if err != nil || files["docs/primer.md"] == nil {
		t.Fatalf("there is no primer (%v)", err)
	}
	picture := regexp.MustCompile(`(?:!\[[^]]*]\(|<img src=")([^)"]+)`)
	for name, file := range files {
		if path.Ext(name) != ".md" {
			continue
		}
		for _, link := range picture.FindAllSubmatch(file.Data, -1) {
			if target := path.Join(path.Dir(name), string(link[1])); files[target] == nil {
				t.Errorf("%s shows %s, which is not in the archive", name, target)
			}
		}
	}
}
