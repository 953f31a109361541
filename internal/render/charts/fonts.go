//go:build !js

package charts

import "github.com/flopp/go-findfont"

// installedFonts lists the paths of the machine's font files.
func installedFonts() []string { return findfont.List() }
