package gdal

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"

	"gnomon/globe"
)

// Imagery converts a layer of rasters to RGBA imagery tiles.
func (c *Converter) Imagery(ctx context.Context, layer Rasters) (Tiles, error) {
	prepare := func(scratch string, rasters []*raster, _ *Tiles) (opener, error) {
		err := writeColourVRTs(ctx, scratch, rasters, "-scale")
		if err == nil && len(rasters) > 1 {
			err = stretchTogether(ctx, scratch, rasters)
		}
		return warpBlock, err
	}
	return c.convert(ctx, layer, "pictures", imageFormat, prepare)
}

// writeColourVRTs sets each raster's colourVRT.
func writeColourVRTs(ctx context.Context, scratch string, rasters []*raster, stretch ...string) error {
	var jobs []translation
	for _, r := range rasters {
		jobs = append(jobs, translation{r, r.vrt, &r.colourVRT, r.colourOptions(stretch)})
	}
	return translateAll(ctx, scratch, jobs)
}

func (r *raster) hasAlpha() bool {
	return len(r.Bands) > 1 && r.Bands[len(r.Bands)-1].ColorInterp == "Alpha"
}

// colourOptions returns gdal_translate's options for 8-bit RGB, with alpha if the raster has it. Bands of more than 8
// bits are scaled by the options in stretch.
func (r *raster) colourOptions(stretch []string) []string {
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

// stretchTogether replaces each raster's own contrast stretch by a common one, so that no seams show between them.
func stretchTogether(ctx context.Context, scratch string, rasters []*raster) error {
	lows := slices.Repeat([]float64{math.Inf(1)}, 3)
	highs := slices.Repeat([]float64{math.Inf(-1)}, 3)
	for _, r := range rasters {
		stretched, err := readVRT(r.colourVRT)
		if err != nil {
			return err
		}
		for i, band := range stretched.Bands[:3] {
			offset, _ := strconv.ParseFloat(band.ComplexSource.ScaleOffset, 64)
			ratio, _ := strconv.ParseFloat(band.ComplexSource.ScaleRatio, 64)
			if ratio > 0 {
				lows[i] = min(lows[i], -offset/ratio)
				// GDAL stretches a constant band as if its range were 0.1.
				highs[i] = max(highs[i], (math.MaxUint8-offset)/ratio)
			}
		}
	}
	if slices.Contains(lows, math.Inf(1)) {
		return nil
	}
	var stretch []string
	for i := range lows {
		stretch = append(stretch, fmt.Sprint("-scale_", i+1), fmt.Sprint(lows[i]), fmt.Sprint(highs[i]))
	}
	return writeColourVRTs(ctx, scratch, rasters, stretch...)
}

// warpBlock has gdalwarp reproject a block into a raw RGBA file, from which its tiles are then read.
func warpBlock(ctx context.Context, b *block) error {
	first, last := b.Corners(b.zoom)
	columns, rows := last.X-first.X+1, last.Y-first.Y+1
	low, high := mercatorM(b.Left, b.Bottom), mercatorM(b.Right, b.Top)
	arguments := []string{
		"-q", "-novshift", "-dstalpha", "-dstnodata", "None", "-of", "ENVI", "-co", "INTERLEAVE=BIP",
		"-t_srs", "EPSG:3857", "-r", "bilinear", "-et", "0.01", "-wm", "96", "-wo", "XSCALE=1", "-wo", "YSCALE=1",
		"-te", fmt.Sprint(low[0]), fmt.Sprint(low[1]), fmt.Sprint(high[0]), fmt.Sprint(high[1]),
		"-ts", strconv.Itoa(columns * tilePx), strconv.Itoa(rows * tilePx),
	}
	for _, r := range slices.SortedStableFunc(slices.Values(b.rasters), coarsestFirst) {
		arguments = append(arguments, r.colourVRT)
	}
	path := fmt.Sprintf("%s-%d-%d-%d.raw", b.rasters[0].colourVRT, b.zoom, first.X, first.Y)
	if _, err := run(ctx, "gdalwarp", append(arguments, path)...); err != nil {
		return err
	}
	file, err := os.Open(path)
	b.close = func() error { return errors.Join(file.Close(), os.Remove(path)) }
	b.cut = func(tile globe.Address, _ []*raster) ([]byte, bool, error) {
		pixels := make([]byte, tilePx*rowBytes)
		for row := range tilePx {
			offset := (((tile.Y-first.Y)*tilePx+row)*columns + tile.X - first.X) * rowBytes
			if err := readAt(file, pixels[row*rowBytes:][:rowBytes], offset); err != nil {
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
	return err
}
