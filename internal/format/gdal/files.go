package gdal

import (
	"html"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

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
