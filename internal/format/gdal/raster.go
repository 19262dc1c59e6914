package gdal

import (
	"bytes"
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/tiling/cache"
)

// description is part of the VRT that GDAL writes of a raster.
type description struct {
	Columns      int `xml:"rasterXSize,attr"`
	Rows         int `xml:"rasterYSize,attr"`
	SRS          string
	GeoTransform string
	MaskBand     *struct{}
	Bands        []bandDescription `xml:"VRTRasterBand"`
}

type bandDescription struct {
	Type                       string `xml:"dataType,attr"`
	ColorInterp, UnitType      string
	NoDataValue, Scale, Offset string
	MaskBand                   *struct{}
	ComplexSource              struct{ ScaleOffset, ScaleRatio string }
}

func readDescription(path string) (d description, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return d, err
	}
	err = xml.Unmarshal(bytes.ToValidUTF8(text, nil), &d)
	return d, err
}

// raster is one part of a mosaic.
type raster struct {
	input
	description
	// vrt is the path of its description, which has the user's CRS.
	vrt string
	crs *crs
	// crsFromCell takes a column and a row, from the first cell's corner, to the CRS.
	crsFromCell mgl64.Mat3

	// areas has two if it lies across the antimeridian.
	areas []globe.Area
	// zoom is the first whose pixels are no larger than its cells.
	zoom  int
	cellM float64
}

func apply(transform mgl64.Mat3, point mgl64.Vec2) mgl64.Vec2 {
	return transform.Mul3x1(point.Vec3(1)).Vec2()
}

// box is a rectangle in a CRS.
type box struct {
	low, high mgl64.Vec2
}

// boxOf passes over points that are NaN.
func boxOf(points []mgl64.Vec2) box {
	b := box{mgl64.Vec2{math.Inf(1), math.Inf(1)}, mgl64.Vec2{math.Inf(-1), math.Inf(-1)}}
	for _, point := range points {
		if !math.IsNaN(point[0]) {
			b.low = mgl64.Vec2{min(b.low[0], point[0]), min(b.low[1], point[1])}
			b.high = mgl64.Vec2{max(b.high[0], point[0]), max(b.high[1], point[1])}
		}
	}
	return b
}

func (b box) centre() mgl64.Vec2 { return b.low.Add(b.high).Mul(0.5) }

func (b box) size() mgl64.Vec2 { return b.high.Sub(b.low) }

func (r *raster) box() box {
	corners := []mgl64.Vec2{{0, 0}, {float64(r.Columns), 0}, {0, float64(r.Rows)}, {float64(r.Columns), float64(r.Rows)}}
	for i, corner := range corners {
		corners[i] = apply(r.crsFromCell, corner)
	}
	return boxOf(corners)
}

// describeAll opens every input, with scraps in a folder. It passes over only a doubtful one that is no raster.
func describeAll(ctx context.Context, folder string, inputs []input, userCRS string) (rasters []*raster, err error) {
	// With something to change, GDAL refers to a VRT. Otherwise it copies it, and may break its relative paths.
	options := []string{"-of", "VRT", "-mo", "DESCRIBED=YES", "--config", "GTIFF_REPORT_COMPD_CS", "YES"}
	if userCRS != "" {
		options = append(options, "-a_srs", userCRS)
	}
	inputs, err = withoutStrangers(ctx, inputs)
	if err != nil {
		return nil, err
	}
	jobs := make([]translation, len(inputs))
	for i := range inputs {
		jobs[i] = translation{&inputs[i], inputs[i].dataset, options}
	}
	paths, err := translateAll(ctx, folder, jobs)
	if failed, is := errors.AsType[*PathError](err); is && errors.As(err, new(*exec.ExitError)) {
		failed.Err = fmt.Errorf("%w; if it holds several rasters, pick one with gdal_translate", failed.Err)
	}
	if err != nil {
		return nil, err
	}
	systems := map[string]*crs{}
	for i, path := range paths {
		r := &raster{input: inputs[i], vrt: path}
		if r.description, err = readDescription(path); err != nil {
			return nil, r.blame(err)
		}
		if r.doubtful && r.GeoTransform == "" && previewName.MatchString(r.member) {
			continue
		}
		if err := r.place(ctx, systems); err != nil {
			return nil, r.blame(err)
		}
		rasters = append(rasters, r)
	}
	return rasters, nil
}

// withoutStrangers drops the doubtful files that GDAL does not know as rasters.
func withoutStrangers(ctx context.Context, inputs []input) (kept []input, err error) {
	for _, i := range inputs {
		if i.doubtful && !previewName.MatchString(i.member) {
			_, err := run(ctx, "gdalinfo", "-nomd", "-noct", i.dataset)
			if err != nil && strings.Contains(err.Error(), "not recognized as") { //nolint:misspell // GDAL's words
				continue
			}
		}
		kept = append(kept, i)
	}
	return kept, ctx.Err()
}

// place reads where the raster lies. Known has the CRSs of the others, by their text.
func (r *raster) place(ctx context.Context, known map[string]*crs) (err error) {
	var t [6]float64
	_, err = fmt.Sscan(strings.ReplaceAll(r.GeoTransform, ",", " "), &t[0], &t[1], &t[2], &t[3], &t[4], &t[5])
	r.crsFromCell = mgl64.Mat3{t[1], t[4], 0, t[2], t[5], 0, t[0], t[3], 1}
	isFinite := !slices.ContainsFunc(t[:], func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) })
	if err != nil || !isFinite || r.crsFromCell.Det() == 0 {
		return errors.New("it does not say where it lies: georeference it first, with gdal_translate -a_ullr")
	}
	if r.SRS == "" {
		return errors.New("it names no CRS: add one to its name, as in #crs=EPSG:25832")
	}
	if known[r.SRS] == nil {
		if known[r.SRS], err = readCRS(ctx, r); err != nil {
			return err
		}
		for _, other := range known {
			if other.plane.id == known[r.SRS].plane.id {
				known[r.SRS].plane = other.plane
			}
		}
	}
	r.crs = known[r.SRS]
	return nil
}

// coarsestFirst returns the order in which rasters are laid. Those that are about as fine keep theirs.
func coarsestFirst(rasters []*raster) []*raster {
	return slices.SortedStableFunc(slices.Values(rasters), func(a, b *raster) int {
		if isAsFine(a, b) {
			return 0
		}
		return cmp.Compare(b.cellM, a.cellM)
	})
}

func isAsFine(a, b *raster) bool { return max(a.cellM, b.cellM) < 1.1*min(a.cellM, b.cellM) }

// readAt reads what GDAL wrote.
func readAt(file *os.File, to []byte, offset int) error {
	if _, err := file.ReadAt(to, int64(offset)); err != nil {
		return &cache.Error{Cause: fmt.Errorf("GDAL's output is incomplete: %w", err)}
	}
	return nil
}
