package gdal

import (
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// dataset is something that GDAL opens as vector layers.
type dataset struct {
	// path is on disk, and input is GDAL's name for it or for a file inside it.
	path, input string
	// name is its path inside the folder or the zip that the user named.
	name string
}

var (
	vectorExtensions = []string{
		".shp", ".gdb", ".gpkg", ".geojson", ".geojsonl", ".geojsons", ".topojson", ".fgb", ".gml", ".kml", ".kmz",
		".tab", ".mif", ".dxf", ".dgn", ".osm", ".pbf", ".sqlite", ".parquet",
	}
	// These often only describe the others, so they count where there are no others.
	textExtensions = []string{".json", ".csv"}
)

// datasetsOf returns the vector files in a folder or a zip, or else the file itself. The path is absolute.
func datasetsOf(file string) (datasets []dataset, err error) {
	info, err := os.Stat(file)
	if err != nil {
		return nil, err
	}
	extension := strings.ToLower(filepath.Ext(file))
	whole := dataset{path: file, input: gunzipped(file)}
	switch {
	case info.IsDir() && extension != ".gdb":
		for _, name := range vectorFiles(os.DirFS(file)) {
			inside := filepath.Join(file, name)
			datasets = append(datasets, dataset{inside, gunzipped(inside), name})
		}
	case extension == ".zip":
		archive, err := zip.OpenReader(file)
		if err != nil {
			return nil, err
		}
		defer func() { _ = archive.Close() }()
		// GDAL goes by the name to tell a zip that is itself a geodatabase.
		whole.input = "/vsizip/" + file
		for _, name := range vectorFiles(archive) {
			datasets = append(datasets, dataset{file, "/vsizip/{" + file + "}/" + name, name})
		}
	}
	if len(datasets) == 0 {
		return []dataset{whole}, nil
	}
	return datasets, nil
}

// checkLossless refuses a file from which a driver would drop buildings without a word.
func (d *dataset) checkLossless(driver string) error {
	if driver != "CSV" && driver != "GML" {
		return nil
	}
	text, err := d.read()
	// A row ends at a NUL.
	if before, _, found := bytes.Cut(text, []byte{0}); found && driver == "CSV" {
		line := 1 + bytes.Count(before, []byte("\n"))
		return fmt.Errorf("line %d has a NUL character: save it as UTF-8 text without any", line)
	}
	if driver == "GML" && bytes.Contains(text, []byte("consistsOfBuildingPart>")) {
		return errors.New("it is CityGML with parts of buildings, which GDAL leaves out: give footprints with heights instead")
	}
	return err
}

// read returns a file as GDAL sees it.
func (d *dataset) read() ([]byte, error) {
	if strings.HasPrefix(d.input, "/vsizip/") {
		archive, err := zip.OpenReader(d.path)
		if err != nil {
			return nil, err
		}
		defer func() { _ = archive.Close() }()
		return fs.ReadFile(archive, cmp.Or(d.name, archive.File[0].Name))
	}
	data, err := os.ReadFile(d.path)
	if err != nil || d.input == d.path {
		return data, err
	}
	unpacker, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(unpacker)
}

func gunzipped(file string) string {
	if strings.EqualFold(filepath.Ext(file), ".gz") {
		return "/vsigzip/" + file
	}
	return file
}

func vectorFiles(files fs.FS) []string {
	var vectors, texts []string
	_ = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return nil // GDAL says what is wrong with the whole
		}
		extension := path.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz"))
		isHidden := strings.HasPrefix(entry.Name(), ".") || entry.Name() == "__MACOSX"
		isDataset := entry.IsDir() == (extension == ".gdb") && !isHidden
		if isDataset && slices.Contains(vectorExtensions, extension) {
			vectors = append(vectors, name)
		}
		if isDataset && slices.Contains(textExtensions, extension) {
			texts = append(texts, name)
		}
		if entry.IsDir() && (isDataset || isHidden) {
			return fs.SkipDir
		}
		return nil
	})
	if len(vectors) == 0 {
		return texts
	}
	return vectors
}
