package main

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"gnomon/globe"
	"gnomon/internal/raw"
	"gnomon/internal/tiling"
)

const tilePx = globe.TileCells

// raster is an area's pixels, band after band.
type raster struct {
	area
	values []float32
}

// warp resamples anything that GDAL reads onto an area's pixels.
func warp(source string, to area, resampling string) (raster, error) {
	scratch, err := os.MkdirTemp("", "demodata")
	if err != nil {
		return raster{}, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	tileM, halfWorldM := to.first.EquatorWidthM(), math.Pi*globe.EquatorRadiusM
	west, north := float64(to.first.X)*tileM-halfWorldM, halfWorldM-float64(to.first.Y)*tileM
	options := fmt.Sprintf("-q -t_srs EPSG:3857 -et 0 -ot Float32 -of ENVI -co INTERLEAVE=BSQ -r %s -te %.6f %.6f %.6f %.6f -ts %d %d",
		resampling, west, north-float64(to.rows)*tileM, west+float64(to.columns)*tileM, north, to.columns*tilePx, to.rows*tilePx)
	output := filepath.Join(scratch, "pixels")
	if said, err := exec.Command("gdalwarp", append(strings.Fields(options), source, output)...).CombinedOutput(); err != nil {
		return raster{}, fmt.Errorf("gdalwarp %s: %w: %s", source, err, said)
	}
	data, err := os.ReadFile(output)
	values := make([]float32, len(data)/4)
	copy(raw.Bytes(values), data)
	return raster{to, values}, err
}

// at wraps east and west, and stops at the top and bottom.
func (r raster) at(band, x, y int) float64 {
	width, height := r.columns*tilePx, r.rows*tilePx
	return float64(r.values[(band*height+min(max(y, 0), height-1))*width+(x+width)%width])
}

// cut writes each tile, given its top left pixel.
func (r raster) cut(folder, extension string, encode func(left, top int) ([]byte, error)) error {
	for i := range r.columns * r.rows {
		column, row := i%r.columns, i/r.columns
		file, err := encode(column*tilePx, row*tilePx)
		if err != nil {
			return err
		}
		tile := globe.Address{Z: r.first.Z, X: r.first.X + column, Y: r.first.Y + row}
		if err := writeFile(filepath.Join(folder, tile.String()+extension), file); err != nil {
			return err
		}
	}
	return nil
}

func (r raster) cutHeights(folder string, stepM float64, heightM func(x, y int) float64) error {
	return r.cut(folder, ".png", func(left, top int) ([]byte, error) {
		return tiling.EncodeTerrarium(func(column, row int) float64 { return math.Round(heightM(left+column, top+row)/stepM) * stepM })
	})
}

// writeSiteHeights writes the deepest zoom alone: the server averages the rest.
func writeSiteHeights(source, folder string, site area, stepM float64) error {
	r, err := warp(source, site, "cubic")
	if err != nil {
		return err
	}
	return r.cutHeights(folder, stepM, func(x, y int) float64 { return r.at(0, x, y) })
}

func wholeEarth(zoom int) area {
	return area{globe.Address{Z: zoom}, 1 << zoom, 1 << zoom}
}

// writeEarthHeights eases the last 35 km of the map to the height of the polar caps.
func writeEarthHeights(source, folder string, earth area) error {
	for _, zoom := range []int{0, 1, 2, earth.first.Z} {
		r, err := warp(source, wholeEarth(zoom), "bilinear")
		if err != nil {
			return err
		}
		lastRow := r.rows*tilePx - 1
		err = r.cutHeights(folder, 1, func(x, y int) float64 {
			own := min(1, 100*float64(min(y, lastRow-y))/float64(lastRow))
			return own*r.at(0, x, y) + (1-own)*globe.CapHeightM(float64(lastRow/2-y))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func writeImagery(source, folder string, deepestZoom int) error {
	placed, cleanUp, err := georeference(source)
	if err != nil {
		return err
	}
	defer cleanUp()
	for zoom := range deepestZoom + 1 {
		r, err := warp(placed, wholeEarth(zoom), "cubic")
		if err != nil {
			return err
		}
		if err := r.cut(folder, ".jpg", r.borderedJPEG); err != nil {
			return err
		}
	}
	return nil
}

// georeference says where a plate carrée picture of the whole Earth lies.
func georeference(picture string) (path string, cleanUp func(), err error) {
	path = filepath.Join(os.TempDir(), fmt.Sprintf("demodata-%d.vrt", os.Getpid()))
	options := strings.Fields("-q -of VRT -a_srs EPSG:4326 -a_ullr -180 90 180 -90")
	absolute, err := filepath.Abs(picture)
	if err == nil {
		err = exec.Command("gdal_translate", append(options, absolute, path)...).Run()
	}
	return path, func() { _ = os.Remove(path) }, err
}

func (r raster) borderedJPEG(left, top int) ([]byte, error) {
	const side = tilePx + 2
	picture := image.NewRGBA(image.Rect(0, 0, side, side))
	for i := range side * side {
		x, y := i%side, i/side
		band := func(index int) uint8 { return uint8(min(max(math.Round(r.at(index, left+x-1, top+y-1)), 0), 255)) }
		picture.SetRGBA(x, y, color.RGBA{band(0), band(1), band(2), 255})
	}
	var file bytes.Buffer
	err := jpeg.Encode(&file, picture, &jpeg.Options{Quality: 80})
	return file.Bytes(), err
}
