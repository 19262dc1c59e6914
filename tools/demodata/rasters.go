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

// raster holds a site's pixels, band after band.
type raster struct {
	site
	values []float32
}

// runGDAL runs a program that reads a source and writes an output.
func runGDAL(program, options, source, output string) {
	arguments := append(strings.Fields(options), source, output)
	if messages, err := exec.Command(program, arguments...).CombinedOutput(); err != nil {
		panic(fmt.Errorf("%s %s: %w: %s", program, source, err, messages))
	}
}

// warp reprojects any raster that GDAL reads onto the site's pixels.
func (s site) warp(source, resampling string) raster {
	scratch := must(os.MkdirTemp("", "demodata"))
	defer func() { _ = os.RemoveAll(scratch) }()
	const halfWorldM = math.Pi * globe.EquatorRadiusM
	tileM := s.first.EquatorWidthM()
	west, north := float64(s.first.X)*tileM-halfWorldM, halfWorldM-float64(s.first.Y)*tileM
	east, south := west+float64(s.columns)*tileM, north-float64(s.rows)*tileM
	options := fmt.Sprintf("-q -t_srs EPSG:3857 -et 0 -ot Float32 -of ENVI -co INTERLEAVE=BSQ -r %s "+
		"-te %.6f %.6f %.6f %.6f -ts %d %d", resampling, west, south, east, north, s.columns*tilePx, s.rows*tilePx)
	output := filepath.Join(scratch, "pixels")
	runGDAL("gdalwarp", options, source, output)
	data := must(os.ReadFile(output))
	values := make([]float32, len(data)/4)
	copy(raw.Bytes(values), data)
	return raster{s, values}
}

// at returns a pixel. It wraps x, and clamps y.
func (r raster) at(band, x, y int) float64 {
	width, height := r.columns*tilePx, r.rows*tilePx
	return float64(r.values[(band*height+min(max(y, 0), height-1))*width+(x+width)%width])
}

// writeTerrarium writes heights, given by the site's pixel, as Terrarium tiles.
func (s site) writeTerrarium(folder string, heightM func(x, y int) float64) {
	s.writeTiles(folder, ".png", func(tile globe.Address) []byte {
		left, top := (tile.X-s.first.X)*tilePx, (tile.Y-s.first.Y)*tilePx
		return must(tiling.EncodeTerrarium(func(column, row int) float64 {
			return math.Round(heightM(left+column, top+row)/s.stepM) * s.stepM
		}))
	})
}

// writeHeights writes only the deepest zoom. The server builds the overviews.
func (s site) writeHeights(source, folder string) {
	r := s.warp(source, "cubic")
	s.writeTerrarium(folder, func(x, y int) float64 { return r.at(0, x, y) })
}

const deepestEarthZoom = 4

func wholeEarth(zoom int) site { return site{globe.Address{Z: zoom}, 1 << zoom, 1 << zoom, 1} }

// writeEarthHeights blends the northern and southern 35 km of the map into the heights of the polar caps.
func writeEarthHeights(source, folder string) {
	for _, zoom := range []int{0, 1, 2, deepestEarthZoom} {
		r := wholeEarth(zoom).warp(source, "bilinear")
		lastRow := r.rows*tilePx - 1
		r.writeTerrarium(folder, func(x, y int) float64 {
			weight := min(1, 100*float64(min(y, lastRow-y))/float64(lastRow))
			return weight*r.at(0, x, y) + (1-weight)*globe.CapHeightM(float64(lastRow/2-y))
		})
	}
}

// writeImagery takes a plate carrée image of the whole Earth, with no georeferencing.
func writeImagery(source, folder string) {
	vrt := filepath.Join(os.TempDir(), fmt.Sprintf("demodata-%d.vrt", os.Getpid()))
	defer func() { _ = os.Remove(vrt) }()
	runGDAL("gdal_translate", "-q -of VRT -a_srs EPSG:4326 -a_ullr -180 90 180 -90", must(filepath.Abs(source)), vrt)
	for zoom := range deepestEarthZoom + 1 {
		r := wholeEarth(zoom).warp(vrt, "cubic")
		r.writeTiles(folder, ".jpg", r.borderedJPEG)
	}
}

// borderedJPEG encodes a tile of the whole Earth, with a border of one pixel.
func (r raster) borderedJPEG(tile globe.Address) []byte {
	const side = tilePx + 2
	canvas := image.NewRGBA(image.Rect(0, 0, side, side))
	for i := range side * side {
		x, y := i%side, i/side
		band := func(index int) uint8 {
			return uint8(min(max(math.Round(r.at(index, tile.X*tilePx+x-1, tile.Y*tilePx+y-1)), 0), 255))
		}
		canvas.SetRGBA(x, y, color.RGBA{band(0), band(1), band(2), 255})
	}
	var file bytes.Buffer
	check(jpeg.Encode(&file, canvas, &jpeg.Options{Quality: 80}))
	return file.Bytes()
}
