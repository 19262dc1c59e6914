package gdal

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/tiling/pyramid"
)

const (
	// maxTiles limits the tiles at the rasters' native zooms. It is an image about 130,000 pixels square.
	maxTiles = 1 << 18
	// A raster's extent is sampled at about this spacing, over which reprojection bends a straight edge by centimetres.
	sampleSpacingM = 2000
	maxSampleSteps = 64
)

// locateAll sets each raster's areas on the map, its native zoom and its cell size in metres.
func locateAll(ctx context.Context, rasters []*raster) error {
	for horizontal, group := range byHorizontalCRS(rasters) {
		var points []mgl64.Vec2
		for _, r := range group {
			points = append(points, r.samplePoints(r.sampleSteps())...)
		}
		places, err := horizontal.toLonLat(ctx, points)
		if err != nil {
			return group[0].wrapError(err)
		}
		for _, r := range group {
			side := r.sampleSteps() + 1
			if err := r.locate(places[:side*side]); err != nil {
				return r.wrapError(err)
			}
			places = places[side*side:]
		}
	}
	count := 0.0
	for _, r := range rasters {
		for _, area := range r.areas {
			count += math.Ldexp((area.Right-area.Left)*(area.Bottom-area.Top), 2*r.zoom)
		}
	}
	if count > maxTiles {
		return fmt.Errorf("it would make %.0f tiles, and the limit is %d: "+
			"cut it up or make it coarser, with gdal_translate", count, maxTiles)
	}
	return nil
}

func byHorizontalCRS(rasters []*raster) map[*horizontalCRS][]*raster {
	group := map[*horizontalCRS][]*raster{}
	for _, r := range rasters {
		group[r.crs.horizontal] = append(group[r.crs.horizontal], r)
	}
	return group
}

// sampleSteps returns the number of intervals along each side of the raster's sample points.
func (r *raster) sampleSteps() int {
	unitM := r.crs.horizontal.unitM
	if r.crs.horizontal.period != 0 {
		unitM = globe.EquatorM / r.crs.horizontal.period
	}
	return int(mgl64.Clamp(r.extent.size().Len()*unitM/sampleSpacingM, 2, maxSampleSteps))
}

// samplePoints returns a regular grid of points that covers the raster, in rows, in its CRS.
func (r *raster) samplePoints(steps int) (points []mgl64.Vec2) {
	for row := range steps + 1 {
		for column := range steps + 1 {
			cell := mgl64.Vec2{float64(column * r.Columns), float64(row * r.Rows)}.Mul(1 / float64(steps))
			points = append(points, apply(r.crsFromCell, cell))
		}
	}
	return points
}

// locate sets the raster's areas, zoom and cell size from the longitudes and latitudes of its sample points.
func (r *raster) locate(samples []mgl64.Vec2) error {
	places := slices.DeleteFunc(slices.Clone(samples), func(place mgl64.Vec2) bool {
		return math.IsNaN(place[0]) || math.Abs(place[0]) > 540 || math.Abs(place[1]) > 95
	})
	bounds := boxOf(places)
	south, north := bounds.low[1], bounds.high[1]
	if south > globe.MercatorLimit || north < -globe.MercatorLimit || south == north {
		return errors.New("it lies beyond 85° of latitude, or its CRS is wrong: give the right one with #crs=")
	}
	west, width := longitudeSpan(places)
	area := globe.AreaOf(-180, south, 180, north)
	area.Left = west/360 + 0.5
	area.Right = area.Left + width/360
	// cell is the cell size as a fraction of the map's width. A pixel may be 7% larger if that saves a zoom level.
	cell := math.Sqrt((area.Right - area.Left) * (area.Bottom - area.Top) / (float64(r.Columns) * float64(r.Rows)))
	r.zoom = int(mgl64.Clamp(math.Ceil(-math.Log2(cell*tilePx)-0.1), 0, pyramid.DeepestZoom))
	r.cellM = r.measureCellM(samples)
	if math.IsNaN(r.cellM) {
		r.cellM = cell * globe.EquatorM
	}
	margin := math.Ldexp(1.5/tilePx, -r.zoom)
	if len(places) < len(samples) {
		margin += width / 360 / float64(r.sampleSteps())
	}
	// A raster that ends on the antimeridian may overhang it by half a cell, which does not need a second area.
	for _, shift := range []float64{0, -1} {
		part := area
		part.Left += shift
		part.Right += shift
		if part.Right > cell/2 && part.Left < 1-cell/2 || shift == 0 && area.Right <= 1 {
			r.areas = append(r.areas, part.Grown(margin).Intersection(globe.Everywhere))
		}
	}
	return nil
}

// longitudeSpan returns the narrowest range of longitudes that contains all the places. West is from -180 to 180.
func longitudeSpan(places []mgl64.Vec2) (west, width float64) {
	lons := make([]float64, len(places))
	for i, place := range places {
		lons[i] = place[0] - 360*math.Floor(place[0]/360+0.5)
	}
	slices.Sort(lons)
	previous := lons[len(lons)-1] - 360
	widestGap := 0.0
	for _, lon := range lons {
		if lon-previous > widestGap {
			west = lon
			widestGap = lon - previous
		}
		previous = lon
	}
	if widestGap < 2*360.0/maxSampleSteps {
		return -180, 360
	}
	return west, 360 - widestGap
}

// measureCellM returns the square root of the ground area of a cell in the middle of the raster.
func (r *raster) measureCellM(samples []mgl64.Vec2) float64 {
	steps := r.sampleSteps()
	middle := steps/2*(steps+1) + steps/2
	from := samples[middle]
	lengthM := func(to mgl64.Vec2) float64 {
		east := math.Remainder(to[0]-from[0], 360) * math.Cos(mgl64.DegToRad(from[1]))
		return math.Hypot(east, to[1]-from[1]) / 360 * globe.EquatorM
	}
	areaM2 := lengthM(samples[middle+1]) * lengthM(samples[middle+steps+1])
	return float64(steps) * math.Sqrt(areaM2/(float64(r.Columns)*float64(r.Rows)))
}

// areaWithin returns the bounding area of the parts of the rasters that lie within a limit.
func areaWithin(rasters []*raster, limit globe.Area) globe.Area {
	union := globe.Area{Left: 1, Top: 1}
	for _, r := range rasters {
		for _, area := range r.areas {
			if area.Overlaps(limit) {
				union = union.Union(area.Intersection(limit))
			}
		}
	}
	return union
}

func overlapping(rasters []*raster, area globe.Area) (found []*raster) {
	for _, r := range rasters {
		if slices.ContainsFunc(r.areas, area.Overlaps) {
			found = append(found, r)
		}
	}
	return found
}

// initialView returns the rasters' bounding area or, if they cross the antimeridian, its wider part.
func initialView(rasters []*raster) globe.Area {
	whole := areaWithin(rasters, globe.Everywhere)
	west := areaWithin(rasters, globe.Area{Right: 0.5, Bottom: 1})
	east := areaWithin(rasters, globe.Area{Left: 0.5, Right: 1, Bottom: 1})
	switch {
	case whole.Left > 0 || whole.Right < 1 || west.Right == east.Left:
		return whole
	case west.Right > 1-east.Left:
		return west
	}
	return east
}
