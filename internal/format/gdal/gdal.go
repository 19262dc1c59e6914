// Package gdal converts any raster or vector file into the cache, with GDAL's programs.
package gdal

import (
	"fmt"
	"io"
	"path/filepath"
	"time"

	"github.com/schollz/progressbar/v3"
)

// Converter keeps what it has made in a folder.
type Converter struct {
	Folder string
	// Progress is where the bar is drawn.
	Progress io.Writer
}

// File is one to convert. CRS, if it is set, overrides the file's own.
type File struct {
	Path, CRS string
}

// bar counts steps, or with -1 only shows that work goes on.
func (c *Converter) bar(file File, steps int) *progressbar.ProgressBar {
	return progressbar.NewOptions(steps, progressbar.OptionSetWriter(c.Progress), progressbar.OptionSetDescription("Converting "+filepath.Base(file.Path)),
		progressbar.OptionThrottle(500*time.Millisecond), progressbar.OptionSetSpinnerChangeInterval(500*time.Millisecond), progressbar.OptionSpinnerType(9),
		progressbar.OptionOnCompletion(func() { _, _ = fmt.Fprintln(c.Progress) }))
}
