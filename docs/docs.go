// Package docs builds the manual into the program, which serves it under Help.
package docs

import "embed"

// Files has the pages, in Markdown, and their pictures. README.md is the index.
//
//go:embed *.md images
var Files embed.FS
