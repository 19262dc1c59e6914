package gdal

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Geometry is what a layer declares that it holds.
type Geometry int

// The kinds, from the least like footprints to the most.
const (
	NoAreas Geometry = iota
	Lines
	AnyGeometry
	Areas
)

// Layer is one of a vector file's.
type Layer struct {
	// Name is unique among the file's layers.
	Name     string
	Geometry Geometry
	// InFeet says that an axis of its CRS is.
	InFeet bool

	dataset
	driver, ownName, crs string
	// isAlone says that its dataset has no other.
	isAlone bool
}

// IsDrawing reports whether the layer is a whole CAD drawing, whose features name their own layers.
func (l *Layer) IsDrawing() bool { return l.driver == "DXF" || l.driver == "CAD" }

// IsFolder reports whether the layer is a folder of a KML file, which only sorts its placemarks.
func (l *Layer) IsFolder() bool { return strings.HasSuffix(l.driver, "KML") }

// IsFiltered reports whether Footprints leaves out the features that have no geometry. It does so where
// a coordinate may be NaN, since GDAL then writes the feature with none.
func (l *Layer) IsFiltered() bool { return l.driver == "GeoJSON" }

// MayLoseShapes reports whether GDAL leaves a geometry empty where it cannot read it, as with GML's links.
func (l *Layer) MayLoseShapes() bool { return l.driver == "GML" }

// readingOptions are ignored by the drivers that they do not apply to. Nothing is written beside the user's file.
var readingOptions = []string{
	"-oo", "@GEOM_POSSIBLE_NAMES=geometry,geom,the_geom,wkt_geom,geom_wkt,geometry_wkt,polygon",
	"-oo", "@WRITE_GFS=NO",
	"--config", "CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO",
}

// Layers lists the layers of a vector file, or of those in a folder or a zip.
func (c *Converter) Layers(ctx context.Context, file File) (layers []Layer, err error) {
	absolute, err := filepath.Abs(file.Path)
	if err != nil {
		return nil, err
	}
	datasets, err := datasetsOf(absolute)
	if err != nil {
		return nil, err
	}
	for _, d := range datasets {
		found, err := c.layersOf(ctx, d, file.CRS)
		if err != nil {
			return nil, d.named(err)
		}
		layers = append(layers, found...)
	}
	counts := map[string]int{}
	for _, layer := range layers {
		counts[layer.Name]++
	}
	for i := range layers {
		if counts[layers[i].Name] > 1 {
			layers[i].Name = path.Join(layers[i].name, layers[i].Name)
		}
	}
	return layers, nil
}

// named says which file of a folder or a zip an error is about.
func (d *dataset) named(err error) error {
	if err == nil || d.name == "" {
		return err
	}
	return fmt.Errorf("%s: %w", d.name, err)
}

var (
	driverLine   = regexp.MustCompile("using driver `(.*)' successful")
	geometryLine = regexp.MustCompile(`(?m)^Geometry(?: \(.*\))?: (.*)`)
	fieldLine    = regexp.MustCompile(`(?m)^\S.*: \S+ \(\d+\.\d+\)`)
	footUnit     = regexp.MustCompile(`(?i)UNIT\["[^"]*(foot|feet)`)
	areaNames    = regexp.MustCompile(`Polygon|Surface|TIN|Triangle`)
	lineNames    = regexp.MustCompile(`Line|Curve|String`)
	anyNames     = regexp.MustCompile(`Unknown|Collection`)
)

func (c *Converter) layersOf(ctx context.Context, d dataset, crs string) (layers []Layer, err error) {
	summary, err := c.summarise(ctx, d, crs)
	if err != nil {
		return nil, err
	}
	blocks := strings.Split(strings.ReplaceAll(summary, "\r\n", "\n"), "\nLayer name: ")
	head, blocks := blocks[0], blocks[1:]
	driver := driverLine.FindStringSubmatch(head)
	if driver == nil {
		return nil, errNotVector
	}
	for _, block := range blocks {
		name, body, _ := strings.Cut(block, "\n")
		layer := Layer{Name: name, Geometry: geometryOf(body), dataset: d, driver: driver[1], ownName: name, crs: crs}
		layer.isAlone = len(blocks) == 1
		if crs == "" {
			layer.InFeet = footUnit.MatchString(body)
		} else {
			layer.InFeet = footUnit.MatchString(head)
		}
		// GDAL opens a Shapefile without its table, though the format demands a column at least.
		if layer.driver == "ESRI Shapefile" && !fieldLine.MatchString(body) {
			return nil, errors.New("its .dbf, which holds the heights, is missing or cut short")
		}
		if layer.driver == "OSM" && name != osmLayer {
			layer.Geometry = NoAreas
		}
		layers = append(layers, layer)
	}
	return layers, nil
}

func geometryOf(summary string) Geometry {
	if strings.Contains(summary, "\nFeature Count: 0\n") {
		return NoAreas
	}
	kinds := []Geometry{NoAreas}
	for _, match := range geometryLine.FindAllStringSubmatch(summary, -1) {
		switch name := match[1]; {
		case areaNames.MatchString(name):
			kinds = append(kinds, Areas)
		case anyNames.MatchString(name):
			kinds = append(kinds, AnyGeometry)
		case lineNames.MatchString(name):
			kinds = append(kinds, Lines)
		}
	}
	return slices.Max(kinds)
}

var errNotVector = errors.New("it is not GeoJSON, vector tiles, or a vector file that GDAL knows")

// summarise returns what GDAL says of a CRS, if one is given, and then of a dataset. Both are kept,
// so that a file that was converted opens without GDAL.
func (c *Converter) summarise(ctx context.Context, d dataset, crs string) (string, error) {
	const name = "layers.txt"
	folder, err := c.once(ctx, []string{d.path}, []string{"layers", d.input, crs}, func(folder string) error {
		arguments := slices.Concat([]string{"-ro", "-so", "-al", "-noextent", "-nomd"}, readingOptions, []string{d.input})
		summary, err := run(ctx, "ogrinfo", arguments...)
		if errors.As(err, new(*exec.ExitError)) {
			return errNotVector
		}
		if err != nil {
			return err
		}
		if driver := driverLine.FindSubmatch(summary); driver != nil {
			if err := d.checkLossless(string(driver[1])); err != nil {
				return err
			}
		}
		var definition []byte
		if crs != "" {
			// A dash would be taken for an option, and no CRS starts with one.
			definition, err = run(ctx, "gdalsrsinfo", "-o", "wkt", strings.TrimLeft(crs, "-"))
			if err != nil {
				return fmt.Errorf("its option crs= names no CRS that GDAL knows: %w", err)
			}
		}
		return os.WriteFile(filepath.Join(folder, name), slices.Concat(definition, summary), 0o600)
	})
	if err != nil {
		return "", err
	}
	summary, err := os.ReadFile(filepath.Join(folder, name))
	return string(summary), err
}
