package gdal

import (
	"fmt"
	"html"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"gnomon/internal/tiling/cache"
)

func hasExtension(name, extension string) bool {
	return strings.EqualFold(filepath.Ext(name), extension)
}

func isHidden(entry fs.DirEntry) bool {
	return strings.HasPrefix(entry.Name(), ".") || entry.Name() == "__MACOSX"
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// inMember prefixes an error with the name of a file inside a folder or a zip, if there is one.
func inMember(name string, err error) error {
	if err == nil || name == "" {
		return err
	}
	return fmt.Errorf("%s: %w", name, err)
}

// readAt reads from a raw file that GDAL wrote. A short file is reported as a failure of the cache's disk.
func readAt(file *os.File, to []byte, offset int) error {
	if _, err := file.ReadAt(to, int64(offset)); err != nil {
		return &cache.Error{Cause: fmt.Errorf("GDAL's output is incomplete: %w", err)}
	}
	return nil
}

var vrtSourcePattern = regexp.MustCompile(`<Source(?:Filename|Dataset|DataSource)[^>]*>([^<]+)<`)

// vrtSources returns the files that a VRT refers to. It returns nil for any other kind of file.
func vrtSources(vrt string) (sources []string) {
	if !hasExtension(vrt, ".vrt") {
		return nil
	}
	text, _ := os.ReadFile(vrt) // GDAL will say what is wrong
	for _, match := range vrtSourcePattern.FindAllSubmatch(text, -1) {
		source := html.UnescapeString(string(match[1]))
		if !filepath.IsAbs(source) {
			source = filepath.Join(filepath.Dir(vrt), source)
		}
		sources = append(sources, source)
	}
	return sources
}
