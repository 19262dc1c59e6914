package gdal

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"gnomon/globe"
)

// Pictures returns the colours of some rasters as tiles.
func (c *Converter) Pictures(ctx context.Context, layer Rasters) (Tiles, error) {
	return c.convert(ctx, layer, "pictures", func(scraps string, rasters []*raster, _ *Tiles) (cutter, error) {
		jobs := make([]translation, len(rasters))
		for i, r := range rasters {
			jobs[i] = translation{&r.input, r.vrt, r.colourOptions("-scale")}
		}
		paths, err := translateAll(ctx, scraps, jobs)
		if err == nil && len(rasters) > 1 {
			paths, err = stretchAlike(ctx, scraps, rasters, paths)
		}
		cutter := pictureCutter{scraps: scraps, colours: map[*raster]string{}}
		for i, path := range paths {
			cutter.colours[rasters[i]] = path
		}
		return cutter, err
	})
}

func (r *raster) hasAlpha() bool {
	return len(r.Bands) > 1 && r.Bands[len(r.Bands)-1].ColorInterp == "Alpha"
}

// colourOptions make bytes of red, green, blue and any alpha. Deeper bands are stretched by the given options.
func (r *raster) colourOptions(stretch ...string) []string {
	options := []string{"-of", "VRT"}
	switch {
	case r.Bands[0].ColorInterp == "Palette":
		options = append(options, "-expand", "rgba")
	case len(r.Bands) >= 3:
		options = append(options, "-b", "1", "-b", "2", "-b", "3")
	default:
		options = append(options, "-b", "1", "-b", "1", "-b", "1")
	}
	if r.hasAlpha() {
		options = append(options, "-b", strconv.Itoa(len(r.Bands)), "-colorinterp_4", "alpha")
	}
	if r.Bands[0].Type != "Byte" {
		options = slices.Concat(options, []string{"-ot", "Byte", "-a_nodata", "none", "-mask", "mask,1"}, stretch)
	}
	return options
}

// stretchAlike takes rasters that were each stretched to their own range, which would show their seams.
func stretchAlike(ctx context.Context, scraps string, rasters []*raster, paths []string) ([]string, error) {
	const colours = 3
	lows := slices.Repeat([]float64{math.Inf(1)}, colours)
	highs := slices.Repeat([]float64{math.Inf(-1)}, colours)
	for _, path := range paths {
		stretched, err := readDescription(path)
		if err != nil {
			return nil, err
		}
		for i, band := range stretched.Bands[:colours] {
			offset, _ := strconv.ParseFloat(band.ComplexSource.ScaleOffset, 64)
			if ratio, _ := strconv.ParseFloat(band.ComplexSource.ScaleRatio, 64); ratio > 0 {
				lows[i] = min(lows[i], -offset/ratio)
				// GDAL stretches a band of one value as if it went on for 0.1.
				highs[i] = max(highs[i], (math.MaxUint8-offset)/ratio)
			}
		}
	}
	if slices.Contains(lows, math.Inf(1)) {
		return paths, nil
	}
	jobs := make([]translation, len(rasters))
	for i, r := range rasters {
		var stretch []string
		for band := range colours {
			stretch = append(stretch, fmt.Sprint("-scale_", band+1), fmt.Sprint(lows[band]), fmt.Sprint(highs[band]))
		}
		jobs[i] = translation{&r.input, r.vrt, r.colourOptions(stretch...)}
	}
	return translateAll(ctx, scraps, jobs)
}

// pictureCutter has gdalwarp make each block.
type pictureCutter struct {
	picturePixels
	scraps  string
	colours map[*raster]string
}

func (c pictureCutter) open(ctx context.Context, b block) (blockCutter, error) {
	first, last := b.Corners(b.zoom)
	columns, rows := last.X-first.X+1, last.Y-first.Y+1
	low, high := mercatorM(b.Left, b.Bottom), mercatorM(b.Right, b.Top)
	arguments := []string{
		"-q", "-novshift", "-dstalpha", "-dstnodata", "None", "-of", "ENVI", "-co", "INTERLEAVE=BIP",
		"-t_srs", "EPSG:3857", "-r", "bilinear", "-et", "0.01", "-wm", "96", "-wo", "XSCALE=1", "-wo", "YSCALE=1",
		"-te", fmt.Sprint(low[0]), fmt.Sprint(low[1]), fmt.Sprint(high[0]), fmt.Sprint(high[1]),
		"-ts", strconv.Itoa(columns * tilePx), strconv.Itoa(rows * tilePx),
	}
	for _, r := range coarsestFirst(b.rasters) {
		arguments = append(arguments, c.colours[r])
	}
	path := filepath.Join(c.scraps, fmt.Sprintf("%d-%d-%d.raw", b.zoom, first.X, first.Y))
	if _, err := run(ctx, "gdalwarp", append(arguments, path)...); err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	return &warpedBlock{file, first, columns}, err
}

// warpedBlock is a block's pixels, in a file.
type warpedBlock struct {
	file    *os.File
	first   globe.Address
	columns int
}

func (b *warpedBlock) cut(tile globe.Address, _ []*raster) ([]byte, bool, error) {
	const rowBytes = tilePx * pixelBytes
	pixels := make([]byte, tileBytes)
	for row := range tilePx {
		at := (((tile.Y-b.first.Y)*tilePx+row)*b.columns + tile.X - b.first.X) * rowBytes
		if err := readAt(b.file, pixels[row*rowBytes:][:rowBytes], at); err != nil {
			return nil, false, err
		}
	}
	for alpha := 3; alpha < len(pixels); alpha += pixelBytes {
		if pixels[alpha] > 0 {
			return pixels, false, nil
		}
	}
	return nil, false, nil
}

func (b *warpedBlock) close() error { return errors.Join(b.file.Close(), os.Remove(b.file.Name())) }
