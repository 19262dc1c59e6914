package raycast

import (
	"iter"
	"math"

	"gnomon/globe"
)

// Point is a position on the unit map, and a height.
type Point struct {
	X, Y, HeightM float64
}

// PointOf returns that of a place.
func PointOf(place globe.Place) Point {
	x, y := globe.MercatorOf(place.Lon, place.Lat)
	return Point{x, y, place.Height}
}

func (p Point) plus(offset Point) Point {
	return Point{p.X + offset.X, p.Y + offset.Y, p.HeightM + offset.HeightM}
}

// chord is a stretch of a ray that is as good as straight in map and height.
type chord struct {
	// start is measured from the ray's own. The rest are the changes over the chord, and forms of them.
	start               Point
	x, y, riseM         float64
	across, down, sinkM float64
	perX, perY          float64
	west, north         int
	// iceM is the height of a polar cap if the chord ends over one, and mapped says that some of it is not over one.
	iceM   float64
	mapped bool
}

func (c *chord) at(share float64) Point {
	return c.start.plus(Point{c.x * share, c.y * share, c.riseM * share})
}

// strayRadians is how far a chord may lie from its ray, as seen from the ray's start: a seventh of a second of the sun's time.
const strayRadians = 1e-5

// chords follows a ray until it is under any ground, or dropM over any and climbing.
func chords(ray globe.Ray, dropM float64) iter.Seq[*chord] {
	return func(yield func(*chord) bool) {
		place := globe.PlaceOf(ray.Origin)
		first, wasMapped := PointOf(place), math.Abs(place.Lat) <= globe.MercatorLimit
		// A line bends on the map more than over the Earth, the nearer it is to a pole.
		unitM := 8 * globe.EquatorRadiusM * strayRadians * max(0.08, math.Cos(place.Lat*math.Pi/180))
		var c chord
		for from, distanceM := first, 0.0; from.HeightM > globe.LowestGroundM && (c.riseM <= 0 || from.HeightM < globe.HighestGroundM+dropM); {
			distanceM += math.Sqrt(unitM * max(distanceM, unitM))
			place = globe.PlaceOf(ray.At(distanceM))
			to, mapped := PointOf(place), math.Abs(place.Lat) <= globe.MercatorLimit
			to.X -= math.Round(to.X - from.X)
			// Neither change may be zero, or the share at which the chord leaves a cell would be no number.
			c = chord{start: from.plus(Point{-first.X, -first.Y, -first.HeightM}), x: to.X - from.X + 1e-30, y: to.Y - from.Y + 1e-30, riseM: to.HeightM - from.HeightM, iceM: math.Inf(-1), mapped: mapped || wasMapped}
			c.across, c.down, c.sinkM, c.perX, c.perY = math.Abs(c.x), math.Abs(c.y), min(0, c.riseM), 1/c.x, 1/c.y
			c.west, c.north = int(math.Float64bits(c.x)>>63), int(math.Float64bits(c.y)>>63)
			if !mapped {
				c.iceM = globe.CapHeightM(place.Lat)
			}
			if from, wasMapped = to, mapped; !yield(&c) {
				return
			}
		}
	}
}

// Blocked reports whether a ray from above the ground meets it.
func (m *Marcher) Blocked(ray globe.Ray) bool {
	origin := PointOf(globe.PlaceOf(ray.Origin))
	m.refocus(origin.focus())
	for c := range chords(ray, 0) {
		if m.meets(origin, c) {
			return true
		}
	}
	return false
}

// nudgeMap carries a ray over the edge of a tile: it is a few thousandths of nudgeM.
const nudgeMap = 1e-14

func (m *Marcher) meets(origin Point, c *chord) bool {
	p := origin.plus(c.start)
	if p.HeightM+c.riseM < c.iceM {
		return true
	}
	for share := 0.0; share < 1 && c.mapped; {
		x, y := p.X+c.x*share+math.Copysign(nudgeMap, c.x), p.Y+c.y*share+math.Copysign(nudgeMap, c.y)
		if y < 0 || y >= 1 {
			return false
		}
		if x < 0 || x >= 1 {
			p.X, x = p.X-math.Floor(x), x-math.Floor(x)
		}
		s := m.leafAt(x, y)
		side := s.Right - s.Left
		exit := (s.Right - side*float64(c.west) - p.X) * c.perX
		if other := (s.Bottom - side*float64(c.north) - p.Y) * c.perY; other < exit {
			exit = other
		}
		if exit > 1 {
			exit = 1
		}
		if p.HeightM+c.riseM*share+c.sinkM*(exit-share) <= s.highM {
			t := m.tileOf(s)
			first := t.grid.Index(0)
			if t.mipmap().meets((p.X-s.Left)*s.cellsPerMap+first, (p.Y-s.Top)*s.cellsPerMap+first, p.HeightM, c, s.cellsPerMap, share, exit) {
				return true
			}
		}
		share = exit
	}
	return false
}

// clearanceM returns a point's height over the ground, or over all of its tile.
func (m *Marcher) clearanceM(p Point) float64 {
	p.X -= math.Floor(p.X)
	s := m.leafAt(p.X, p.Y)
	if p.HeightM > s.highM {
		return p.HeightM - s.highM
	}
	grid := m.tileOf(s).grid.Occluder()
	return p.HeightM - grid.Sample((p.X-s.Left)*s.cellsPerMap+grid.Index(0), (p.Y-s.Top)*s.cellsPerMap+grid.Index(0))
}
