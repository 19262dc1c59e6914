package gdal

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"

	"gnomon/internal/tiling/cache"
)

// ErrMissing says how to get GDAL.
var ErrMissing = errors.New("reading this kind of file needs GDAL's programs: install them with " +
	"`apt install gdal-bin`, `brew install gdal` or `conda install -c conda-forge gdal`")

// environment forbids the download of grids, and bounds memory. GDAL 3.4 takes an object size of 0 MB literally.
var environment = []string{"PROJ_NETWORK=OFF", "GDAL_CACHEMAX=128", "OGR_GEOJSON_MAX_OBJ_SIZE=4000"}

var (
	errorLine    = regexp.MustCompile(`(?m)^ERROR \d+: (.*)`)
	writeFailure = regexp.MustCompile(`(?i)no space left|disk is full|disk space|quota exceeded|` +
		`(cannot|failed to|unable to) write`)
)

// run returns what a program prints. An error that it reports is a failure whatever its exit status,
// which is 0 after a full disk or half a Shapefile.
func run(ctx context.Context, program string, arguments ...string) ([]byte, error) {
	var output bytes.Buffer
	err := runTo(ctx, &output, nil, program, arguments...)
	return output.Bytes(), err
}

// runTo is run with a writer for what is printed. If the program succeeds, errors that match harmless are let pass.
func runTo(ctx context.Context, stdout io.Writer, harmless *regexp.Regexp, program string, arguments ...string) error {
	return pipe(ctx, nil, stdout, harmless, program, arguments...)
}

// pipe is runTo with something for the program to read.
func pipe(
	ctx context.Context, stdin io.Reader, stdout io.Writer, harmless *regexp.Regexp, program string, arguments ...string,
) error {
	command := exec.CommandContext(ctx, program, arguments...)
	command.Stdin = stdin
	command.Env = append(os.Environ(), environment...)
	var said bytes.Buffer
	command.Stderr = &said
	output := &watchedWriter{Writer: stdout}
	command.Stdout = output
	err := command.Run()
	if ctx.Err() != nil {
		return errors.New("interrupted")
	}
	if errors.Is(err, exec.ErrNotFound) {
		return ErrMissing
	}
	if output.err != nil {
		return output.err
	}
	for _, match := range errorLine.FindAllStringSubmatch(said.String(), -1) {
		complaint := strings.TrimSpace(match[1])
		if writeFailure.MatchString(complaint) {
			return &cache.Error{Cause: errors.New("GDAL says: " + complaint)}
		}
		if err != nil || harmless == nil || !harmless.MatchString(complaint) {
			return errors.New("GDAL cannot read it: " + complaint)
		}
	}
	if err != nil {
		return fmt.Errorf("GDAL cannot read it: %s: %w", program, err)
	}
	return nil
}

// watchedWriter keeps its failure, which the program's death by a broken pipe would hide.
type watchedWriter struct {
	io.Writer
	err error
}

func (w *watchedWriter) Write(data []byte) (int, error) {
	count, err := w.Writer.Write(data)
	w.err = err
	return count, err
}
