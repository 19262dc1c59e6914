// Package gdal converts any raster or vector file into the cache, with GDAL's programs.
package gdal

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
)

// ErrMissing says how to get GDAL.
var ErrMissing = errors.New("reading this kind of file needs GDAL's programs: install them with `apt install gdal-bin`, `brew install gdal` or `conda install -c conda-forge gdal`")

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

func run(ctx context.Context, program string, arguments ...string) ([]byte, error) {
	command := exec.CommandContext(ctx, program, arguments...)
	// No download of grids, and bounded memory.
	command.Env = append(os.Environ(), "PROJ_NETWORK=OFF", "GDAL_CACHEMAX=128", "OGR_GEOJSON_MAX_OBJ_SIZE=0")
	var said bytes.Buffer
	command.Stderr = &said
	output, err := command.Output()
	_, complaint, complained := strings.Cut(said.String(), "ERROR ")
	switch {
	case ctx.Err() != nil:
		return nil, errors.New("interrupted")
	case errors.Is(err, exec.ErrNotFound):
		return nil, ErrMissing
	case err != nil && complained:
		line, _, _ := strings.Cut(complaint, "\n")
		_, line, _ = strings.Cut(line, ": ")
		return nil, errors.New("GDAL cannot read it: " + strings.TrimSpace(line))
	case err != nil:
		return nil, fmt.Errorf("GDAL cannot read it: %s: %w", program, err)
	}
	return output, nil
}

// abandoned is how long a conversion may leave its folder untouched before it is taken for killed.
const abandoned = 6 * time.Hour

// once returns the folder of a conversion, and calls convert to fill it unless it is there.
// The folder gets its name only when it is whole.
func (c *Converter) once(file File, purpose string, convert func(folder string) error) (string, error) {
	state, err := stateOf(file.Path)
	if err != nil {
		return "", err
	}
	family := filepath.Join(c.Folder, shortHash(file, purpose))
	done := family + "-" + shortHash(state)
	if _, err := os.Stat(done); err == nil {
		return done, nil
	}
	if err := os.MkdirAll(c.Folder, 0o700); err != nil {
		return "", fmt.Errorf("the cache cannot be written; choose another with --cache: %w", err)
	}
	c.sweep(filepath.Base(family), filepath.Base(done))
	partial, err := os.MkdirTemp(c.Folder, "partial-")
	if err != nil {
		return "", fmt.Errorf("the cache cannot be written; choose another with --cache: %w", err)
	}
	defer func() { _ = os.RemoveAll(partial) }()
	if err := convert(partial); err != nil {
		return "", err
	}
	if err := os.Rename(partial, done); err != nil && !errors.Is(err, fs.ErrExist) { // another process was quicker
		return "", err
	}
	return done, nil
}

// sweep removes the conversions of a file's earlier states, and what killed runs left.
func (c *Converter) sweep(family, current string) {
	entries, _ := os.ReadDir(c.Folder)
	for _, entry := range entries {
		info, err := entry.Info()
		killed := err == nil && strings.HasPrefix(entry.Name(), "partial-") && time.Since(info.ModTime()) > abandoned
		if killed || strings.HasPrefix(entry.Name(), family) && entry.Name() != current {
			_ = os.RemoveAll(filepath.Join(c.Folder, entry.Name()))
		}
	}
}

// stateOf describes a file and its sidecars, such as a Shapefile's .dbf and .prj, or all of a folder.
func stateOf(path string) (state string, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	folder, stem := filepath.Dir(path), strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))+"."
	if info.IsDir() {
		folder, stem = path, ""
	}
	paths := []string{path}
	entries, _ := os.ReadDir(folder) // one that cannot be listed shows GDAL no sidecars either
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), stem) && !entry.IsDir() {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	for _, path := range append(paths, mosaicParts(path)...) {
		if info, err := os.Stat(path); err == nil {
			state += fmt.Sprintln(path, info.Size(), info.ModTime().UnixNano())
		}
	}
	return state, nil
}

// formatEdition changes when conversions do.
const formatEdition = 1

func shortHash(parts ...any) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendln(nil, formatEdition, parts)))[:16]
}

// bar counts steps, or with -1 only shows that work goes on.
func (c *Converter) bar(file File, steps int) *progressbar.ProgressBar {
	return progressbar.NewOptions(steps, progressbar.OptionSetWriter(c.Progress), progressbar.OptionSetDescription("Converting "+filepath.Base(file.Path)),
		progressbar.OptionThrottle(500*time.Millisecond), progressbar.OptionSetSpinnerChangeInterval(500*time.Millisecond), progressbar.OptionSpinnerType(9),
		progressbar.OptionOnCompletion(func() { _, _ = fmt.Fprintln(c.Progress) }))
}
