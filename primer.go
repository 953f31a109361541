// Package ckptsim only carries files of the repository into the program. Go embeds no file from
// above a package's folder, and so this one is at the top. To simulate from Go, start with
// packages [github.com/ckptsim/ckptsim/scenarios] and [github.com/ckptsim/ckptsim/model].
package ckptsim

import "embed"

// Primer holds docs/primer.md, and the plots that it shows.
//
//go:embed docs/primer.md
//go:embed results/primer/timeline-landscape.svg results/primer/persisted.svg results/aligned-timeout/sweep-trade-off.svg
var Primer embed.FS
