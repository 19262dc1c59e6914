package gdal

import (
	"context"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// translation is one job for gdal_translate. Errors name its raster, and the path of the result is stored in output.
type translation struct {
	*raster
	source  string
	output  *string
	options []string
}

// translateAll runs the jobs, with their results in new folders under scratch. Starting GDAL takes far longer than
// translating a small file, so jobs with the same options share one process.
func translateAll(ctx context.Context, scratch string, jobs []translation) error {
	for len(jobs) > 0 {
		var batch, rest []translation
		for _, job := range jobs {
			if slices.Equal(job.options, jobs[0].options) {
				batch = append(batch, job)
			} else {
				rest = append(rest, job)
			}
		}
		if err := translateBatch(ctx, scratch, batch); err != nil {
			return err
		}
		jobs = rest
	}
	return nil
}

// translateBatch lists the jobs as the subdatasets of a VRT, each of which `gdal_translate -sds` copies.
func translateBatch(ctx context.Context, scratch string, jobs []translation) error {
	folder, err := os.MkdirTemp(scratch, "")
	if err != nil {
		return err
	}
	var list strings.Builder
	digits := min(len(strconv.Itoa(len(jobs))), 3) // as GDAL numbers its results
	list.WriteString(`<VRTDataset rasterXSize="1" rasterYSize="1"><Metadata domain="SUBDATASETS">`)
	for i, job := range jobs {
		// GDAL sorts the keys, and opens the first of each pair.
		for _, key := range []string{"NAME", "DESC"} {
			fmt.Fprintf(&list, `<MDI key="SUBDATASET_%08d_%s">%s</MDI>`, i+1, key, html.EscapeString(job.source))
		}
		*job.output = filepath.Join(folder, fmt.Sprintf("part_%0*d.out", digits, i+1))
	}
	list.WriteString(`</Metadata><VRTRasterBand dataType="Byte" band="1"/></VRTDataset>`)
	listPath := filepath.Join(folder, "list.vrt")
	if err := os.WriteFile(listPath, []byte(list.String()), 0o600); err != nil {
		return err
	}
	translate := func(arguments ...string) error {
		_, err := run(ctx, "gdal_translate", slices.Concat([]string{"-q"}, jobs[0].options, arguments)...)
		return err
	}
	err = translate("-sds", listPath, filepath.Join(folder, "part.out"))
	if err == nil && exists(*jobs[len(jobs)-1].output) {
		return nil
	}
	// A failed batch does not report which file failed or why, so the jobs are run again one by one.
	for _, job := range jobs {
		if err := translate(job.source, *job.output); err != nil {
			return job.wrapError(err)
		}
	}
	return nil
}
