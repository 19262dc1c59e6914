package gdal

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gnomon/globe"
	"gnomon/internal/pyramid"
)

// mostTiles at the deepest zoom is a raster of about 130,000 pixels square.
const mostTiles = 1 << 18

// info is part of what gdalinfo -json prints.
type info struct {
	Size             [2]int
	GeoTransform     []float64
	CoordinateSystem struct{ WKT string }
	Bands            []struct {
		Type, ColorInterpretation, Unit string
		NoDataValue                     any
		Scale                           *float64
		Offset                          float64
		ComputedMin                     any
	}
}

func describe(ctx context.Context, arguments ...string) (i info, err error) {
	output, err := run(ctx, "gdalinfo", append([]string{"-json", "-nomd", "-noct"}, arguments...)...)
	if err == nil {
		err = json.Unmarshal(output, &i)
	}
	return i, err
}

// raster is a file on its way to tiles.
type raster struct {
	info
	input string
	// warp has the options that every call of gdalwarp takes.
	warp []string
}

// Heights returns the folder of a raster's heights as tiles.
func (c *Converter) Heights(ctx context.Context, file File) (string, error) {
	return c.convertRaster(ctx, file, "heights", prepareHeights)
}

// Picture returns the folder of a raster's colours as tiles.
func (c *Converter) Picture(ctx context.Context, file File) (string, error) {
	return c.convertRaster(ctx, file, "picture", preparePicture)
}

func (c *Converter) convertRaster(ctx context.Context, file File, purpose string, prepare func(context.Context, *raster, string) (cutter, error)) (string, error) {
	file, err := file.absolute()
	if err != nil {
		return "", err
	}
	return c.once(ctx, []string{file.Path}, []string{purpose, file.CRS}, func(folder string) error {
		r, err := openRaster(ctx, file)
		if err != nil {
			return err
		}
		extent, err := r.extent(ctx, folder)
		if err != nil {
			return err
		}
		tiles, err := prepare(ctx, r, folder)
		if err != nil {
			return err
		}
		bar := c.bar(file, extent.Count(extent.LastZoom))
		err = (&tiling{raster: r, cutter: tiles, Extent: extent, folder: folder, bar: bar}).write(ctx)
		if err != nil {
			_ = bar.Exit()
		}
		return err
	})
}

func openRaster(ctx context.Context, file File) (r *raster, err error) {
	r = &raster{warp: []string{"-q", "-overwrite", "-novshift"}}
	if r.input, err = member(file.Path, ".tif", ".tiff", ".hgt", ".asc", ".img", ".dem", ".bil", ".jp2", ".xyz", ".nc", ".dt1", ".dt2", ".jpg", ".png"); err != nil {
		return nil, err
	}
	if r.info, err = describe(ctx, r.input); err != nil {
		return nil, err
	}
	switch {
	case len(r.Bands) == 0:
		return nil, errors.New("it holds no raster, or several: pick one with gdal_translate")
	case r.GeoTransform == nil:
		return nil, errors.New("it does not say where it lies: georeference it first, with gdal_translate -a_ullr")
	case file.CRS != "":
		r.warp = append(r.warp, "-s_srs", file.CRS)
	case r.CoordinateSystem.WKT == "":
		return nil, errors.New("it names no CRS: add one to its name, as in #crs=EPSG:25832")
	}
	return r, nil
}

func (i *info) widthDegrees() float64 { return i.GeoTransform[1] * float64(i.Size[0]) }

// outline describes the raster as it would lie in longitude and latitude.
func (r *raster) outline(ctx context.Context, folder, crs string) (info, error) {
	path := filepath.Join(folder, "outline.vrt")
	if _, err := run(ctx, "gdalwarp", slices.Concat(r.warp, []string{"-of", "VRT", "-t_srs", crs, r.input, path})...); err != nil {
		return info{}, err
	}
	return describe(ctx, path)
}

// extent finds the raster's area, and the zoom whose pixels are no larger than its own.
func (r *raster) extent(ctx context.Context, folder string) (extent globe.Extent, err error) {
	outline, err := r.outline(ctx, folder, "EPSG:4326")
	// One across the antimeridian would be taken for the whole way round, or for nothing.
	if err != nil || outline.widthDegrees() > 180 {
		if wrapped, wrappedErr := r.outline(ctx, folder, "+proj=longlat +datum=WGS84 +lon_wrap=180"); wrappedErr == nil && wrapped.widthDegrees() < 180 {
			outline, err = wrapped, nil
		}
	}
	if err != nil {
		return extent, err
	}
	t, width := outline.GeoTransform, outline.widthDegrees()
	west, north, south := t[0], t[3], t[3]+t[5]*float64(outline.Size[1])
	if south > globe.MercatorLimit || north < -globe.MercatorLimit || math.Abs(west) > 360 {
		return extent, errors.New("it lies beyond 85° of latitude, or its CRS is wrong")
	}
	if west >= 180 {
		west -= 360
	}
	extent.Area = globe.AreaOf(west, south, west+width, north)
	// A pixel's side as a share of the map's. A little over the source's own is let pass, to spare a zoom.
	pixel := math.Sqrt(width / 360 * (extent.Bottom - extent.Top) / float64(r.Size[0]*r.Size[1]))
	extent.LastZoom = min(max(int(math.Ceil(-math.Log2(pixel*globe.TileCells)-0.1)), 0), pyramid.DeepestZoom)
	if count := extent.Count(extent.LastZoom); count > mostTiles {
		return extent, fmt.Errorf("it would make %d tiles, and the limit is %d: cut it up or make it coarser, with gdal_translate", count, mostTiles)
	}
	return extent, nil
}

var verticalUnitPattern = regexp.MustCompile(`(?s)VERTCRS\[.*?LENGTHUNIT\["[^"]*",([0-9.]+)`)

// metresPerUnit goes by the band's unit, or else by the vertical part of the CRS.
func (r *raster) metresPerUnit() float64 {
	switch unit := strings.ToLower(r.Bands[0].Unit); {
	case strings.Contains(unit, "us") && (strings.Contains(unit, "f")):
		return 1200.0 / 3937
	case slices.Contains([]string{"ft", "foot", "feet", "international foot"}, unit):
		return 0.3048
	case unit == "cm" || strings.HasPrefix(unit, "centimet"):
		return 0.01
	}
	if match := verticalUnitPattern.FindStringSubmatch(r.CoordinateSystem.WKT); match != nil && r.Bands[0].Unit == "" {
		metres, _ := strconv.ParseFloat(match[1], 64)
		return cmp.Or(metres, 1)
	}
	return 1
}

func prepareHeights(ctx context.Context, r *raster, folder string) (cutter, error) {
	band := r.Bands[0]
	if band.Type == "Byte" && (len(r.Bands) >= 3 || band.ColorInterpretation == "Palette") {
		return nil, errors.New("it is a picture, which is for --imagery")
	}
	arguments := []string{"-q", "-of", "VRT", "-b", "1"}
	if band.NoDataValue == nil {
		// Many files use one of these without saying so, and resampling would smear it into a pit.
		measured, err := describe(ctx, "-mm", r.input)
		if err != nil {
			return nil, err
		}
		if least, _ := measured.Bands[0].ComputedMin.(float64); least == -9999 || least < globe.LowestGroundM {
			arguments = append(arguments, "-a_nodata", strconv.FormatFloat(least, 'g', -1, 64))
		}
	}
	first := filepath.Join(folder, "band.vrt")
	if _, err := run(ctx, "gdal_translate", append(arguments, r.input, first)...); err != nil {
		return nil, err
	}
	scale, unitM := 1.0, r.metresPerUnit()
	if band.Scale != nil {
		scale = *band.Scale
	}
	r.input, r.warp = first, append(r.warp, "-ot", "Float32", "-wt", "Float32", "-dstnodata", "nan")
	return heightCutter{scale * unitM, band.Offset * unitM}, nil
}

func preparePicture(ctx context.Context, r *raster, folder string) (cutter, error) {
	arguments, last := []string{"-q", "-of", "VRT"}, r.Bands[len(r.Bands)-1]
	switch {
	case r.Bands[0].ColorInterpretation == "Palette":
		arguments = append(arguments, "-expand", "rgba")
	case len(r.Bands) >= 3:
		arguments = append(arguments, "-b", "1", "-b", "2", "-b", "3")
	default:
		arguments = append(arguments, "-b", "1", "-b", "1", "-b", "1")
	}
	if last.ColorInterpretation == "Alpha" {
		arguments = append(arguments, "-b", strconv.Itoa(len(r.Bands)), "-colorinterp_4", "alpha")
	}
	if r.Bands[0].Type != "Byte" {
		arguments = append(arguments, "-ot", "Byte", "-scale", "-a_nodata", "none", "-mask", "mask,1")
	}
	colours := filepath.Join(folder, "colours.vrt")
	_, err := run(ctx, "gdal_translate", append(arguments, r.input, colours)...)
	r.input, r.warp = colours, append(r.warp, "-dstalpha", "-dstnodata", "None", "-co", "INTERLEAVE=BIP")
	return pictureCutter{}, err
}
