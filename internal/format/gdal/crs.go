package gdal

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/tiling/vertical"
)

const equatorM = 2 * math.Pi * globe.EquatorRadiusM

// crs is what a coordinate reference system says of places and heights.
type crs struct {
	plane *plane
	// heightUnitM is 0 if it has no vertical axis.
	heightUnitM float64
	isDepth     bool
	datum       vertical.Datum
}

// plane is the horizontal part of a CRS. The rasters that have the same share one.
type plane struct {
	id string
	// unitM is 0 unless it is projected.
	unitM float64
	// period is the x of once round the Earth, or 0 unless x goes by longitude alone.
	period float64
	// reference is any raster in it. GDAL picks the datum's shift, and the order of the axes, by that.
	reference *raster
}

// projJSON is part of a CRS as PROJ writes it.
type projJSON struct {
	Type, Name string
	ID         any
	Components []projJSON
	Source     *projJSON `json:"source_crs"`
	Datum      struct{ Name string }
	Conversion struct{ Method struct{ Name string } }
	System     struct{ Axis []projAxis } `json:"coordinate_system"`
}

type projAxis struct {
	Direction string
	Unit      any
}

// size returns the axis' unit in metres or radians.
func (a projAxis) size() float64 {
	if unit, isObject := a.Unit.(map[string]any); isObject {
		factor, _ := unit["conversion_factor"].(float64)
		return factor
	}
	if a.Unit == "degree" {
		return math.Pi / 180
	}
	return 1
}

var cylindricalMethod = regexp.MustCompile(`^(Popular Visualisation|Mercator \(variant A|Equidistant Cylindrical)`)

func readCRS(ctx context.Context, r *raster) (*crs, error) {
	text, err := run(ctx, "gdalsrsinfo", "-o", "PROJJSON", r.vrt)
	if err != nil {
		return nil, err
	}
	var root projJSON
	if err := json.Unmarshal(text, &root); err != nil {
		return nil, fmt.Errorf("its CRS cannot be read, so add one to its name, as in #crs=EPSG:25832: %w", err)
	}
	c := &crs{plane: &plane{id: r.SRS, reference: r}}
	c.adopt(root)
	return c, nil
}

func (c *crs) adopt(node projJSON) {
	if node.Source != nil {
		c.adopt(*node.Source)
	}
	for _, component := range node.Components {
		c.adopt(component)
	}
	axes := node.System.Axis
	if len(axes) >= 2 {
		c.plane.adopt(node)
	}
	if len(axes)%2 == 0 {
		return
	}
	up := axes[len(axes)-1]
	c.heightUnitM = up.size()
	c.isDepth = up.Direction == "down"
	datumName := strings.ToLower(node.Datum.Name)
	switch {
	case len(axes) == 3 || strings.Contains(datumName, "ellipsoid"):
		c.datum = vertical.Ellipsoid
	case datumName != "unknown":
		c.datum = vertical.SeaLevel
	}
}

func (p *plane) adopt(node projJSON) {
	if node.ID != nil {
		p.id = fmt.Sprint(node.ID)
	}
	size := node.System.Axis[0].size()
	if node.Type == "GeographicCRS" {
		p.period = 2 * math.Pi / size
		return
	}
	if node.Type == "ProjectedCRS" {
		p.unitM = size
	}
	if cylindricalMethod.MatchString(node.Conversion.Method.Name) {
		p.period = equatorM / size
	}
}

// turns returns the multiple of the period that brings an x nearest to another.
func turns(x, near, period float64) float64 {
	if period == 0 || math.IsNaN(x-near) {
		return 0
	}
	return period * math.Round((near-x)/period)
}

// toLonLat returns NaN for a point that has no place.
func (p *plane) toLonLat(ctx context.Context, points []mgl64.Vec2) ([]mgl64.Vec2, error) {
	cellFromCRS := invert(p.reference.crsFromCell)
	cells := make([]mgl64.Vec2, len(points))
	for i, point := range points {
		cells[i] = apply(cellFromCRS, point)
	}
	return p.transform(ctx, cells, "-t_srs", "EPSG:4326")
}

// fromMercator takes metres of Web Mercator. It returns NaN for a point that the plane lacks.
func (p *plane) fromMercator(ctx context.Context, pointsM []mgl64.Vec2) ([]mgl64.Vec2, error) {
	points, err := p.transform(ctx, pointsM, "-i", "-t_srs", "EPSG:3857")
	for i, cell := range points {
		points[i] = apply(p.reference.crsFromCell, cell)
	}
	return points, err
}

// invert is for an affine transform. Mat3.Inv takes one with tiny cells, in degrees, for singular.
func invert(m mgl64.Mat3) mgl64.Mat3 {
	det := m[0]*m[4] - m[3]*m[1]
	linear := mgl64.Mat3{m[4] / det, -m[1] / det, 0, -m[3] / det, m[0] / det, 0, 0, 0, 1}
	return linear.Mul3(mgl64.Translate2D(-m[6], -m[7]))
}

// anyError passes PROJ's complaints of single points, which the output marks too.
var anyError = regexp.MustCompile(``)

func (p *plane) transform(ctx context.Context, points []mgl64.Vec2, options ...string) ([]mgl64.Vec2, error) {
	var in, out bytes.Buffer
	for _, point := range points {
		fmt.Fprintln(&in, point[0], point[1])
	}
	arguments := slices.Concat(options, []string{"-output_xy", p.reference.vrt})
	if err := pipe(ctx, &in, &out, anyError, "gdaltransform", arguments...); err != nil {
		return nil, err
	}
	var results []mgl64.Vec2
	for line := range strings.Lines(out.String()) {
		first, second, _ := strings.Cut(strings.TrimSpace(line), " ")
		x, xErr := strconv.ParseFloat(first, 64)
		y, yErr := strconv.ParseFloat(second, 64)
		if xErr != nil || yErr != nil || math.IsInf(x, 0) || math.IsInf(y, 0) {
			x, y = math.NaN(), math.NaN()
		}
		results = append(results, mgl64.Vec2{x, y})
	}
	if len(results) != len(points) {
		return nil, fmt.Errorf("gdaltransform gave %d points for %d", len(results), len(points))
	}
	return results, nil
}
