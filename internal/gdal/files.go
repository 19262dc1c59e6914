package gdal

import (
	"archive/zip"
	"errors"
	"html"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// absolute also keeps a name that starts with a dash from being taken for an option.
func (f File) absolute() (File, error) {
	path, err := filepath.Abs(f.Path)
	return File{path, f.CRS}, err
}

// member returns GDAL's name for the file itself or, in a zip, for the one file with any of some extensions.
func member(archivePath string, extensions ...string) (string, error) {
	archive, err := zip.OpenReader(archivePath)
	if err != nil || !strings.EqualFold(filepath.Ext(archivePath), ".zip") {
		return archivePath, nil
	}
	defer func() { _ = archive.Close() }()
	var names []string
	for _, file := range archive.File {
		if slices.Contains(extensions, strings.ToLower(path.Ext(file.Name))) && !strings.HasPrefix(path.Base(file.Name), ".") {
			names = append(names, file.Name)
		}
	}
	if len(names) > 1 {
		return "", errors.New("it holds both " + names[0] + " and " + names[1] + ": unzip it, and name those that you want")
	}
	return "/vsizip/{" + archivePath + "}/" + strings.Join(names, ""), nil
}

var partPattern = regexp.MustCompile(`<Source(?:Filename|Dataset|DataSource)[^>]*>([^<]+)<`)

// mosaicParts returns the files that a VRT is made of.
func mosaicParts(mosaic string) (parts []string) {
	if !strings.EqualFold(filepath.Ext(mosaic), ".vrt") {
		return nil
	}
	text, _ := os.ReadFile(mosaic) // GDAL will say what is wrong
	for _, match := range partPattern.FindAllSubmatch(text, -1) {
		part := html.UnescapeString(string(match[1]))
		if !filepath.IsAbs(part) {
			part = filepath.Join(filepath.Dir(mosaic), part)
		}
		parts = append(parts, part)
	}
	return parts
}
