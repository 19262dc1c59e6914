package gdal

import (
	"html"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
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
