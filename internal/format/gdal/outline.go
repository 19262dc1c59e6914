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
	// maxTiles at the rasters' own zooms is about 130,000 pixels square.
	maxTiles = 1 << 18
	// An outline is traced in steps of about this length, over which a straight edge bends by centimetres.
	outlineStepM    = 2000
	maxOutlineSteps = 64
)

// locateAll finds each raster's areas, zoom and cell.
func locateAll(ctx context.Context, rasters []*raster) error {
	for plane, members := range byPlane(rasters) {
		var points []mgl64.Vec2
		for _, r := range members {
			points = append(points, r.lattice()...)
		}
		places, err := plane.toLonLat(ctx, points)
		if err != nil {
			return members[0].blame(err)
		}
		for _, r := range members {
			side := r.outlineSteps() + 1
			if err := r.locate(places[:side*side]); err != nil {
				return r.blame(err)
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

func byPlane(rasters []*raster) map[*plane][]*raster {
	members := map[*plane][]*raster{}
	for _, r := range rasters {
		members[r.crs.plane] = append(members[r.crs.plane], r)
	}
	return members
}

func (r *raster) outlineSteps() int {
	unitM := r.crs.plane.unitM
	if r.crs.plane.period != 0 {
		unitM = equatorM / r.crs.plane.period
	}
	return int(mgl64.Clamp(r.box().size().Len()*unitM/outlineStepM, 2, maxOutlineSteps))
}

// lattice returns points in the CRS, in rows, from edge to edge.
func (r *raster) lattice() (points []mgl64.Vec2) {
	steps := r.outlineSteps()
	for row := range steps + 1 {
		for column := range steps + 1 {
			cell := mgl64.Vec2{float64(column * r.Columns), float64(row * r.Rows)}.Mul(1 / float64(steps))
			points = append(points, apply(r.crsFromCell, cell))
		}
	}
	return points
}

// locate takes the longitudes and latitudes of the raster's lattice.
func (r *raster) locate(lattice []mgl64.Vec2) error {
	places := slices.DeleteFunc(slices.Clone(lattice), func(place mgl64.Vec2) bool {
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
	// A cell's side as a share of the map's. A pixel may be a little larger, to spare a zoom.
	cell := math.Sqrt((area.Right - area.Left) * (area.Bottom - area.Top) / (float64(r.Columns) * float64(r.Rows)))
	r.zoom = int(mgl64.Clamp(math.Ceil(-math.Log2(cell*tilePx)-0.1), 0, pyramid.DeepestZoom))
	r.cellM = r.measureCellM(lattice)
	if math.IsNaN(r.cellM) {
		r.cellM = cell * equatorM
	}
	margin := math.Ldexp(1.5/tilePx, -r.zoom)
	if len(places) < len(lattice) {
		margin += width / 360 / float64(r.outlineSteps())
	}
	// A tile that ends on the antimeridian may overhang it by half a cell, which is not worth a second area.
	for _, shift := range []float64{0, -1} {
		part := globe.Area{Left: area.Left + shift, Top: area.Top, Right: area.Right + shift, Bottom: area.Bottom}
		if part.Right > cell/2 && part.Left < 1-cell/2 || shift == 0 && area.Right <= 1 {
			r.areas = append(r.areas, part.Grown(margin).Intersection(globe.Everywhere))
		}
	}
	return nil
}

// longitudeSpan returns the shortest way east that passes all the places, from a west of -180 to 180.
func longitudeSpan(places []mgl64.Vec2) (west, width float64) {
	lons := make([]float64, len(places))
	for i, place := range places {
		lons[i] = place[0] - 360*math.Floor(place[0]/360+0.5)
	}
	slices.Sort(lons)
	previous, widestGap := lons[len(lons)-1]-360, 0.0
	for _, lon := range lons {
		if lon-previous > widestGap {
			west, widestGap = lon, lon-previous
		}
		previous = lon
	}
	if widestGap < 2*360.0/maxOutlineSteps {
		return -180, 360
	}
	return west, 360 - widestGap
}

// measureCellM returns the side of a square as large as the cell in the raster's middle.
func (r *raster) measureCellM(lattice []mgl64.Vec2) float64 {
	steps := r.outlineSteps()
	middle := steps/2*(steps+1) + steps/2
	from := lattice[middle]
	lengthM := func(to mgl64.Vec2) float64 {
		east := math.Remainder(to[0]-from[0], 360) * math.Cos(mgl64.DegToRad(from[1]))
		return math.Hypot(east, to[1]-from[1]) / 360 * equatorM
	}
	areaM2 := lengthM(lattice[middle+1]) * lengthM(lattice[middle+steps+1])
	return float64(steps) * math.Sqrt(areaM2/(float64(r.Columns)*float64(r.Rows)))
}

// areaWithin returns the least area that holds what some rasters have of another.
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

// sightOf returns the rasters' whole area. Across the antimeridian, that is the part on the wider side.
func sightOf(rasters []*raster) globe.Area {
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
