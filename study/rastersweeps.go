package study

import (
	"image"
	"math"
	"sync"

	"gnomon/globe"
	"gnomon/raycast"
	"gnomon/scene"
	"gnomon/sun"
)

// fillBySweeps returns the function that measures a block at the period's step. Its sweeps cover their whole squares
// even where those reach out of the raster, so that a cell has the same value in any raster.
func (s *Study) fillBySweeps() (fill func(c *rayContext, r *Raster, block image.Rectangle)) {
	ephemerisAt := func(lon float64) *sun.Ephemeris {
		return sun.NewEphemeris(&s.job.Period, s.today(), lon, s.zone, rasterInstants)
	}
	civil := sync.OnceValue(func() *sun.Ephemeris { return ephemerisAt(0) })
	// Over one day, the errors of shared horizons would not average out.
	_, days := s.job.Dates(s.today())
	mayMerge := days > 1

	return func(c *rayContext, r *Raster, block image.Rectangle) {
		c.eachSweep(r, block, func(sweep *raycast.Sweep, cells image.Rectangle) {
			var ephemeris *sun.Ephemeris
			if s.job.Clock == sun.CivilClock {
				ephemeris = civil()
			} else {
				ephemeris = ephemerisAt(sweep.Middle.Lon)
			}
			c.addSensors(sweep, r, cells)
			for i, hours := range sweep.Sum(beamsAt(ephemeris, sweep.Middle), mayMerge) {
				r.Hours[(cells.Min.Y+i/cells.Dx())*r.Columns+cells.Min.X+i%cells.Dx()] = float32(hours)
			}
		})
	}
}

// eachSweep quarters a square until a sweep can take it, and visits each part with its cells in the raster.
func (c *rayContext) eachSweep(r *Raster, square image.Rectangle, visit func(*raycast.Sweep, image.Rectangle)) {
	cells := square.Intersect(r.bounds())
	if cells.Empty() || c.ctx.Err() != nil || c.err() != nil {
		return
	}
	if sweep := raycast.NewSweep(r.centres(square), r.Cell, c.marcher, c.Caster); sweep != nil {
		visit(sweep, cells)
		return
	}
	for _, quarter := range squares(square, square.Dx()/2) {
		c.eachSweep(r, quarter, visit)
	}
}

// centres returns the bounds of some cells' centres.
func (r *Raster) centres(cells image.Rectangle) (area globe.Area) {
	area.Left, area.Top = r.centre(cells.Min.X, cells.Min.Y)
	area.Right, area.Bottom = r.centre(cells.Max.X-1, cells.Max.Y-1)
	return area
}

// addSensors adds one on the topmost surface of each cell, row by row.
func (c *rayContext) addSensors(sweep *raycast.Sweep, r *Raster, cells image.Rectangle) {
	isBare := !c.hasFeatures(r.centres(cells))
	sweep.Grow(cells.Dx() * cells.Dy())
	for row := cells.Min.Y; row < cells.Max.Y; row++ {
		for column := cells.Min.X; column < cells.Max.X; column++ {
			x, y := r.centre(column, row)
			grid := c.gridAt(x, y)
			u, v := grid.Address.Fraction(x-math.Floor(x), min(max(y, 0), 1))
			heightM := grid.Sample(grid.Index(u), grid.Index(v))
			if !isBare {
				lon, lat := globe.LonLatOf(x, y)
				heightM = c.SurfaceOverM(globe.Place{Lon: lon, Lat: lat, Height: heightM})
			}
			sweep.Add(x, y, heightM)
		}
	}
}

// hasFeatures reports whether any may stand on an area.
func (c *rayContext) hasFeatures(area globe.Area) (found bool) {
	middle := area.Centre()
	origin, up := middle.World(), middle.Up()
	// The margin allows for the change of the map's scale over the area, and with height.
	radiusM := 1.1*math.Hypot(area.Right-area.Left, area.Bottom-area.Top)/2*globe.MapWidthM(middle.Lat) + 1
	c.Walk(func(box *globe.Box) bool {
		return !found && box.Centre.Sub(origin).Cross(up).Len() <= radiusM+box.HalfM.Len()
	}, func(raycast.Obstacle) { found = true })
	return found
}

// beamsAt returns the sun's beams at a place, weighted by the hours of a mean day that they stand for.
func beamsAt(ephemeris *sun.Ephemeris, place globe.Place) (beams []raycast.Beam) {
	for sample, position := range ephemeris.Seen(place) {
		day := scene.YearDayAt(sample.Instant, place.Lon)
		beams = append(beams, raycast.Beam{Position: position, Day: day, Weight: sample.Hours})
	}
	return beams
}
