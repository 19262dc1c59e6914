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

// translation is one run of gdal_translate, of an input or of something made from it.
type translation struct {
	*input
	from    string
	options []string
}

// translateAll returns the path of each result, in a new folder under a given one. Starting GDAL takes far
// longer than translating a small file, so all those that have the same options share one process.
func translateAll(ctx context.Context, folder string, jobs []translation) ([]string, error) {
	results := make([]string, len(jobs))
	for first := range jobs {
		if results[first] != "" {
			continue
		}
		var batch []translation
		var indices []int
		for i, job := range jobs {
			if slices.Equal(job.options, jobs[first].options) {
				batch = append(batch, job)
				indices = append(indices, i)
			}
		}
		paths, err := translateBatch(ctx, folder, batch)
		if err != nil {
			return nil, err
		}
		for n, i := range indices {
			results[i] = paths[n]
		}
	}
	return results, nil
}

// translateBatch lists the jobs as the subdatasets of a VRT, each of which `gdal_translate -sds` copies.
func translateBatch(ctx context.Context, parent string, jobs []translation) ([]string, error) {
	folder, err := os.MkdirTemp(parent, "")
	if err != nil {
		return nil, err
	}
	var list strings.Builder
	paths := make([]string, len(jobs))
	digits := min(len(strconv.Itoa(len(jobs))), 3) // as GDAL numbers its results
	list.WriteString(`<VRTDataset rasterXSize="1" rasterYSize="1"><Metadata domain="SUBDATASETS">`)
	for i, job := range jobs {
		// GDAL sorts the keys, and opens the first of each pair.
		for _, key := range []string{"NAME", "DESC"} {
			fmt.Fprintf(&list, `<MDI key="SUBDATASET_%08d_%s">%s</MDI>`, i+1, key, html.EscapeString(job.from))
		}
		paths[i] = filepath.Join(folder, fmt.Sprintf("part_%0*d.out", digits, i+1))
	}
	list.WriteString(`</Metadata><VRTRasterBand dataType="Byte" band="1"/></VRTDataset>`)
	listPath := filepath.Join(folder, "list.vrt")
	if err := os.WriteFile(listPath, []byte(list.String()), 0o600); err != nil {
		return nil, err
	}
	translate := func(arguments ...string) error {
		_, err := run(ctx, "gdal_translate", slices.Concat([]string{"-q"}, jobs[0].options, arguments)...)
		return err
	}
	err = translate("-sds", listPath, filepath.Join(folder, "part.out"))
	if err == nil && exists(paths[len(paths)-1]) {
		return paths, nil
	}
	// A batch does not say which file failed, or why.
	for i, job := range jobs {
		if err := translate(job.from, paths[i]); err != nil {
			return nil, job.blame(err)
		}
	}
	return paths, nil
}
